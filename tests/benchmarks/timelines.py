"""Timelines against model-labelled turning points: `python -m tests.benchmarks.timelines`.

It reads the live generation of COPOM_DATA_DIR, which must be built from the real snapshot.
"""

import sys
import time
from contextlib import closing

from bot.settings import Settings
from knowledge.index.encoders import Encoders
from knowledge.index.generations import Generations
from knowledge.replies.timeline import describe_timeline

# Subject, language, first and last meeting, and the turning points that must be among the ten.
QUESTIONS = [
    ("preços de alimentos", "pt", 260, 275, {263, 267, 271}),
    ("inflação de bens industriais", "pt", 236, 259, {239, 249}),
    ("the view on China", "en", 244, 259, {246, 252, 257}),
    ("os Estados Unidos", "pt", 260, 275, {265, 269}),
    ("discurso sobre as reformas", "pt", 204, 227, {207, 224}),
    ("grau de estímulo monetário", "pt", 212, 235, {217, 224, 230}),
    ("Middle East conflict", "en", 268, 280, {277, 279}),
    ("inflação corrente", "pt", 260, 280, {267, 274, 278}),
    ("headline inflation", "en", 252, 267, {255, 267}),
    ("leitura da atividade", "pt", 200, 211, {203, 209}),
    ("economic activity", "en", 236, 251, {242, 250}),
    ("mercado de trabalho", "pt", 268, 280, {275, 280}),
    ("salários", "pt", 252, 275, {258, 267}),
    ("sinalização", "pt", 220, 235, {224, 228, 232}),
    ("guidance", "en", 244, 259, {246, 249, 256}),
    ("ambiente externo", "pt", 228, 243, {229, 237, 242}),
    ("consumo das famílias", "pt", 260, 275, {263, 269}),
    ("inflation expectations", "en", 236, 259, {242, 252, 256}),
    ("balanço de riscos", "pt", 212, 227, {217, 221}),
    ("risco fiscal", "pt", 244, 259, {251, 256}),
]


def main():
    settings = Settings()
    encoders = Encoders(settings.embedding_model, settings.rerank_model, settings.cache_dir)
    right, times = 0, []
    with closing(Generations(settings.data_dir, encoders)) as generations:
        for subject, language, first, last, wanted in QUESTIONS:
            asked = generations.live(), subject, range(first, last + 1), (), language
            describe_timeline(*asked)
            start = time.process_time()
            reply = describe_timeline(*asked)
            times.append(time.process_time() - start)
            missed = wanted - {meeting for result in reply.results for meeting in result.meetings}
            right += not missed
            sys.stdout.write(f"{subject}: missed {sorted(missed)}\n")
    sys.stdout.write(f"{right}/{len(QUESTIONS)} right; at most {max(times):.3f} s of CPU, warm\n")


if __name__ == "__main__":
    main()
