"""How the wording moved between documents. It returns values and knows no wording of ours."""
