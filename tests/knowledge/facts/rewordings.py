"""Invented comunicados that word one known decision and vote in many ways, some of them hostile."""

from typing import NamedTuple

MEMBERS = [
    *["Alice Prado Nunes", "Bento de Sá Lira", "Célia Rocha", "Davi J. Moura", "Élida dos Anjos"],
    *["Fábio Tavares Neto", "Gilda D'Ávila", "Heitor Campos-Luz", "Íris Valente"],
]
OPENINGS = [
    *["O Copom", "Diante disso, o Comitê", "Com a inflação em 4,4%, o Copom", "Hoje, o colegiado"],
    *["Apesar da alta do petróleo, o Copom", "Após o corte do Fed, o Comitê, mais uma vez,"],
    *["Mantida a cautela, o Comitê de Política Monetária (Copom)"],
    *["Com a Selic em {before}%, o Copom", "Em reunião extraordinária, o Copom"],
]
DECIDING = ["decidiu", "resolveu", "deliberou", "optou por", "houve por bem", "entendeu que cabia"]
RATES = ["a taxa Selic", "a taxa básica de juros", "a meta para a taxa Selic", "os juros", "a taxa"]
MOVES = [
    "{verb} {name} para {rate}% a.a.",
    "{verb} {name} em {step} ponto percentual, para {rate}% ao ano",
    "{verb} {name} em {bp} pontos-base, a {rate}%",
    "{verb} {name} em {step}%, para {rate}%",
    "{verb} {name} de {before}% para {rate}%",
    "{verb} {name} para {rate}%, ante {before}%",
    "{verb} {name}, ainda em patamar elevado, para {rate}% a.a.",
    "{verb} {name}, hoje em {before}%, para {rate}%",
    "{verb} {name} em {step} p.p.",
    "manter o ciclo e ajustar {name} para {rate}%",
    "reduzir o ritmo, levando {name} a {rate}%",
    "manter {name} em terreno restritivo, ajustando-a para {rate}%",
    "não {verb} {name} para {other}%, e sim para {rate}%",
    "{verb} {name} não para {other}%, mas para {rate}%",
    "descartar a proposta de fixar {name} em {other}% e fixá-la em {rate}%",
    "{verb} {name} para {rate}% e antevê levá-la a {other}% na próxima reunião",
    "{verb} {name}, com o IPCA em {other}%, para {rate}%",
    "elevar o compulsório para {other}% e ajustar {name} para {rate}%",
    "adiar a ida d{name} para {other}%, parando em {rate}%",
]
HOLDS = [
    "manter {name} em {rate}% a.a.",
    "manter {name} inalterada",
    "interromper o ciclo de alta, mantendo {name} em {rate}%",
    "não alterar {name} para {other}%, deixando-a em {rate}%",
    "manter {name} em {rate}%, em vez de levá-la a {other}%",
    "rejeitar a ideia de mudar o rumo e fixar {name} em {other}%",
    "fixar {name} em {other}% apenas na próxima reunião",
    "fixar {name} em {other}%, caso o cenário se confirme, e por ora nada mudar",
]
DECOYS = [
    "O ambiente externo segue incerto, sobretudo nos Estados Unidos.",
    "Na reunião anterior, o Copom decidiu manter a taxa Selic em {before}%.",
    "Em janeiro, o Copom decidiu fixar a taxa Selic em {before}%.",
    "Tempos atrás, o Copom decidiu manter a taxa Selic em {before}%.",
    "O Federal Reserve decidiu fixar a taxa básica de juros em {other}%.",
    "O Comitê discutiu fixar a taxa Selic em {other}%.",
    "O mercado esperava que o Copom levasse a Selic a {other}%.",
    "O Comitê decidiu manter a taxa de juros neutra em {other}% nos seus modelos.",
    "O Comitê, unanimemente, avalia que o momento pede cautela.",
    "O Comitê decidiu, por unanimidade, rever os seus modelos.",
    "O Comitê decidiu rever os seus modelos. A decisão foi unânime.",
]
TITLES = [
    *["Copom", "Copom divulga a sua decisão", "Copom {does} a taxa Selic {to} {rate}% a.a."],
    "Copom {does} a Selic {to} {rate}% e mantém cautela",
    "Com inflação de 4,4%, Copom {does} os juros {to} {rate}%",
    "Copom ajusta a taxa Selic de {before}% para {rate}%",
]
FOR = [
    "Votaram por essa decisão os seguintes membros do Comitê: {names}.",
    "Votaram {wish} os seguintes membros: {names}.",
    "{names} votaram por essa decisão.",
    "Votaram a favor: {names}.",
    "Acompanharam a decisão {names}.",
]
AGAINST = [
    "Votaram {wish} os seguintes membros: {names}.",
    "Os seguintes membros votaram {wish}: {names}.",
    "Votaram contra: {names}.",
    "Não votaram por essa decisão: {names}.",
    "{names} votaram {wish}.",
    "{names} optaram {wish}.",
    "Ficaram vencidos {names}.",
    "{names} manifestaram-se contrariamente.",
    "{names} queriam outra coisa.",
    "Na visão de {surnames}, o momento era outro.",
    "{surnames} não acompanharam.",
    "{surnames} viam a inflação de outro modo.",
    "O Comitê registra a posição de {names}.",
    "Os demais preferiam esperar.",
    "Houve quem se inclinasse {wish}.",
    "Parte do colegiado tinha outra leitura.",
    "A decisão não foi consensual.",
    "Registraram-se {count} posições {wish}.",
    "O Comitê não chegou à unanimidade.",
]
SPLITS = [
    *["", "", "", "", ", por maioria", ", sem unanimidade", ", com {lost} dissidências"],
    ", e avalia, por unanimidade, que é preciso cautela",
]


class Case(NamedTuple):
    title: str
    paragraphs: list[str]
    previous: float
    rate: float
    camps: list[tuple[list[str], float]]  # who wanted which rate, the majority first


def invent(random):
    pick = random.choice
    previous = random.randrange(16, 64) / 4
    change = pick([0, 0, 0.125, -0.125, 0.25, -0.25, 0.5, -0.5, 1, -1])
    rate = previous + change
    other, third = random.sample(
        [previous + step for step in (-0.75, -0.5, 0, 0.25, 0.75) if step != change], 2
    )
    sizes = pick([[9], [7], [6], [4, 3], [5, 4], [7, 2], [6, 1], [4, 2, 1], [5, 2, 2]])
    seats = iter(random.sample(MEMBERS, len(MEMBERS)))
    names = [[next(seats) for _ in range(size)] for size in sizes]
    camps = list(zip(names, (rate, other, third), strict=False))
    slots = {
        "name": pick(RATES),
        "verb": pick(["elevar", "aumentar"] if change > 0 else ["reduzir", "cortar", "baixar"]),
        "does": "eleva" if change > 0 else "reduz" if change else "mantém",
        "to": "para" if change else "em",
        "rate": _figure(rate),
        "before": _figure(previous),
        "other": _figure(other),
        "step": _figure(abs(change)),
        "bp": f"{abs(change) * 100:g}".replace(".", ","),
        "won": sizes[0],
        "lost": sum(sizes[1:]),
    }
    endings = {1: ["", ", por unanimidade"], 2: [*SPLITS, ", por {won} votos a {lost}"], 3: SPLITS}
    ending = pick(endings[len(camps)])
    decision = f"{pick(OPENINGS)} {pick(DECIDING)} {pick(MOVES if change else HOLDS)}{ending}."
    body = [*random.sample(DECOYS, pick([0, 1, 2])), decision.replace("..", ".")]
    body = [text.format(**slots) for text in body]
    votes = [_camp(random, FOR if camp is camps[0] else AGAINST, camp, previous) for camp in camps]
    if random.random() < 0.3:
        random.shuffle(votes)
    if len(votes) > 1 and random.random() < 0.15:
        body.insert(random.randrange(len(body) + 1), votes.pop())
    joined = pick([" ".join(votes), "; ".join(vote[:-1] for vote in votes) + ".", None])
    return Case(
        pick(TITLES).format(**slots), body + ([joined] if joined else votes), previous, rate, camps
    )


def _camp(random, forms, camp, previous):
    names, rate = camp
    noun = "elevação" if rate > previous else "redução"
    step = _figure(abs(rate - previous))
    moving = [f"por uma {noun} de {step} p.p.", f"pela {noun} da taxa Selic para {_figure(rate)}%"]
    wish = random.choice(moving if rate != previous else ["pela manutenção", "por manter a taxa"])
    surnames = _listed([name.split()[-1] for name in names])
    form = random.choice([forms[0], random.choice(forms)])
    return form.format(names=_listed(names), surnames=surnames, wish=wish, count=len(names))


def _listed(names):
    return " e ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _figure(value):
    return (f"{value:.3f}".removesuffix("0")).replace(".", ",")
