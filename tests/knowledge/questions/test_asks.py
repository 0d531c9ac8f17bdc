"""Question → ask. A line reads: table, measure, pick, fields, grouping, conditions, @meetings."""

import datetime as dt
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge.queries.model import Query
from knowledge.questions.parsing import parse_question
from knowledge.reply import Thread
from tests.knowledge.questions.reading import CORPUS, TODAY, parse, read


def cases(text):
    """Lines of "an earlier message >> a question => its ask". The ask may be on the next line."""
    lines = re.sub(r"\s+=> ", " => ", text.strip()).splitlines()
    pairs = (line.strip().split(" => ") for line in lines)
    return [pytest.param(asked.split(" >> "), ask, id=asked) for asked, ask in pairs]


LOOK_UPS = cases("""
    qual a Selic? => rate @280
    qto cortaram na 278 => size direction=cut @278
    qual foi a decisao da ultma reuniao => rate,step @280
    a decisão da 262 foi unânime? => every unanimous=True @262
    who voted against in May 2024? => votes member side=minority @262
    quem presidiu a 270? => president @270
    qual o câmbio de partida? => fx @280
    o câmbio mudou da 278 pra 280? => fx @278-280
    quanto o Copom projeta de IPCA para 2027? => projections projection index=ipca period=2027 @280
    projeção para março de 2028 => projections projection period=2028Q1 @280
    projeção para o ano que vem => projections projection period=2027 @280
    Copom menos Focus para 2027 na 279 => projections gap period=2027 @279
    a decisão surpreendeu o mercado? => every surprise!=0 @280
    Focus do PIB de 2027 => focus last median by:survey_of indicator=PIB Total period=2027
    qual a meta de inflação de 2024? => series target month=12 @2024-01-01..2024-12-31
    qual era a Selic em 15/07/2025? => days last rate @2025-07-15..2025-07-15
    quando é a próxima reunião? => date,ata_day @281
    o que saiu no Copom de maio de 2024? => rate,step @262
    a 265 teve consenso? => every unanimous=True @265
    compare a Selic da 270 com a mediana do Focus => expected,surprise,rate @270
    a 262 foi unânime ou dividida? => tally @262
    adm de 2026 na tabela de jun/25 => projections projection index=administered period=2026 @271
    sou novo na mesa, o juro ficou em quanto? => rate @280
    quais diretores ainda queriam cortar na 262? => votes member wanted_direction=cut @262
    na reunião que abriu 2025, a Selic foi a quanto? => rate @268
    qual taxa saiu na noite de 19/03/2025? => rate @269
    o corte da 262 passou por quantos votos contra quantos? => tally direction=cut @262
    teve voto pra alta na 263? => votes exists wanted_direction=hike @263
    quem votou a favor na 262? => votes member side=majority @262
    quem são os membros atuais? => votes member @280
    qual o Focus mais recente para o IPCA de 2027?
        => focus last median by:survey_of indicator=IPCA period=2027
    o que saiu do Copom de 19 de março de 2025? => rate,step @269
    a manutenção da 263 foi apertada? => tally direction=hold @263
    quantos votaram na 270? => votes count @270
    o último corte de 2024 foi unânime? => every unanimous=True @262
    a reunião seguinte a maio de 2024 foi unânime? => every unanimous=True @263
    projeção para o ano corrente em maio de 2025 => projections projection period=2025 @270
""")
HISTORIES = cases("""
    quantas altas acima de 50 pb? => count direction=hike size>50
    quantas altas desde 2024, excluindo 2025? => count direction=hike year!=2025 @260-280
    quando a Selic ficou < 11%? => rate rate<11
    cortes de meio ponto ou mais => direction=cut size>=50
    altas de 25 ou 50 em 2025 => direction=hike size=25|50 @268-275
    quantos cortes na 262 e na 280? => count direction=cut @262,280
    how many cuts were not unanimous? => count direction=cut unanimous=False
    quantas vezes não mexeu na Selic em 2025? => count direction=hold @268-275
    quantas reuniões com juro real negativo? => count real_rate real_rate<0
    quantas altas por ano desde 2024? => count by:year direction=hike @260-280
    já teve alta de 100? => exists direction=hike size=100
    qual a segunda maior alta? => highest#2 size direction=hike
    qual a máxima da Selic desde 2025? => highest rate @268-280
    15% era a maior Selic desde quando? => record highest rate rate=15
    qual o último corte de 2024 a 2025? => last direction=cut @260-275
    maior sequência de manutenções => streak highest direction=hold
    por quanto tempo a Selic ficou em 15%? => duration last rate=15
    tamanho médio das altas em 2025 => mean size direction=hike @268-275
    soma das altas de 2025 => sum net direction=hike @268-275
    total de altas em 2025 => count direction=hike @268-275
    quanto a Selic subiu em 2025? => sum net direction=hike @268-275
    maior período de Selic parada => streak highest direction=hold
    teve alta em 2024 ou 2025? => exists direction=hike @260-275
    poderia apresentar os cortes de 2024? => direction=cut @260-267
    Uma curiosidade de quem estuda crises: quantos cortes em 2024? => count direction=cut @260-267
    inflação realizada dos administrados em 2025
        => series outturn month=12 index=administered @2025-01-01..2025-12-31
    how high did the Selic get in 2024? => highest rate @260-267
    quantos bps subiram em 2025? => sum net direction=hike @268-275
    em que ano a Selic mais subiu? => sum largest net by:year direction=hike
    surpresas contra o Focus desde 2025 => surprise!=0 @268-280
    quantas vezes cortou mais do que o Focus esperava? => count direction=cut surprise<0
    o Focus esperava manutenção e subiram quantas vezes?
        => count expected_direction=hold direction=hike
    lista os ciclos de alta => cycles size direction=hike
    qual o ciclo de corte mais longo? => cycles highest count direction=cut
    quanto somou o ciclo de alta de 2024-25? => sum net @265-271
    projeção para 2026 ao longo de 2025 => projections projection period=2026 @268-275
    maior câmbio de partida em 2025 => highest fx @268-275
    qual foi o IPCA de 2025? => series outturn month=12 index=ipca @2025-01-01..2025-12-31
    erro da projeção de dez/24 para 2025 => projections error period=2025 @267
    juro real ex-ante depois da 270 => real_rate @270
    quantos dias entre a última alta de 2025 e o primeiro corte de 2026? => sum days @271-276
    recorde de altas seguidas de 2024 pra cá => streak highest direction=hike @260-280
    quantos cortes em 2024 e 2025, separadamente? => count by:year direction=cut @260-275
    o que fizeram na reunião seguinte a cada alta de 100? => step,rate @(direction=hike size=100)+1
    altas acima de 25 e abaixo de 100 pb => direction=hike size>25 size<100
    quantas altas em dezembro desde 2024? => count month=12 direction=hike @260-280
    quantas altas em 2024 e no ano seguinte, somando os dois? => count direction=hike @260-275
    quantas altas partiram de uma Selic abaixo de 11%?
        => count previous_rate direction=hike previous_rate<11
    reuniões com 3 ou mais votos contra => against>=3
    quando cortou menos do que na reunião anterior? => direction=cut pace=slower
    de jan/24 a dez/24 mexeram no juro quantas vezes? => count direction!=hold @260-267
    em que ano houve a maior queda líquida da Selic? => sum lowest net by:year
    até onde a Selic desceu em 2024? => lowest rate @260-267
    entre as reuniões de 2025, qual teve o maior câmbio de partida? => highest fx @268-275
    quantos dias entre a decisão que levou a Selic a 15% em 2025 e a decisão que a cortou?
        => sum days @271-276
    quantos dias da primeira à última alta do ciclo de 2024-25? => cycles days,count @265-271
    quantas manutenções entre o fim do ciclo de alta de 2024-25 e o corte seguinte?
        => count direction=hold @272-276
    after the 2024-25 hiking cycle ended, how many meetings did they stay on hold?
        => streak first direction=hold @272-280
    qual ciclo de alta teve mais altas? => cycles highest count direction=hike
    which meetings were a hold straight after a hike? => direction=hold @(direction=hike)+1
    quantos copons parados em 2025? => count direction=hold @268-275
    dias entre a última alta de 2025 e o primeiro corte de 2026 => sum days @271-276
    quanto o Copom mexeu na projeção de 2026 entre jan/25 e dez/25?
        => projections change projection period=2026 @268-275
    for 2024, split the meetings into hikes and holds: how many of each?
        => count by:direction direction=hike|hold @260-267
    was any vote split in 2024? => exists unanimous=False @260-267
    não houve corte em 2025? => exists direction=cut @268-275
    nenhuma alta de 2025 foi dividida? => exists direction=hike unanimous=False @268-275
    teve reunião sem corte em 2024? => exists direction!=cut @260-267
    todas as altas de 2025 foram unânimes? => every direction=hike unanimous=True @268-275
    qual o maior erro de projeção? => projections largest error
    em que anos o IPCA passou de 10%? => series outturn month=12 index=ipca outturn>10
    decisões de março de 2024, 2025 e 2026 => rate,step @261,269,277
    quanto subiu nas três primeiras altas de 2025? => sum first net direction=hike @268-275
    compare o ciclo de alta de 2024-25 com o ciclo de corte de 2026
        => cycles size @265,266,267,268,269,270,271,277,278,279,280
    depois do corte de maio de 2024, o que fizeram na reunião seguinte? => rate,step @263
    quantas reuniões em 2025, contando a extraordinária? => count @268-275
    qual a menor Selic da década de 2020? => lowest rate @260-282
    projeção para 2026 at each meeting held in 2026 => projections projection period=2026 @276-282
    as altas de 2025 foram unânimes? => every direction=hike unanimous=True @268-275
    a selic ficou acima de 10% durante todo o ano de 2024? => every rate rate>10 @260-267
    how many meetings were held in 2025? => count @268-275
    quantas altas de 100 houve no ciclo de 2024? => count direction=hike size=100 @265-271
    quantos ciclos de corte começaram com 25 pb?
        => cycles count first_step direction=cut first_step=25
    quais ciclos de alta terminaram com alta de 25 pb?
        => cycles last_step direction=hike last_step=25
    tamanho médio do último corte dos ciclos => cycles mean last_step direction=cut
    quem divergiu para cima desde 2024? => votes count by:member side=minority lean>0 @260-280
    quantos cortes levaram a Selic para baixo de 11%? => count direction=cut rate<11
    qual o maior corte em linha com o Focus? => highest size direction=cut surprise=0
    quanto subiu o juro real entre a 264 e a 271? => change real_rate @264-271
    qual foi a última reunião sem mudança na Selic? => last direction=hold
    did the Copom hike at every meeting in 2025? => every direction=hike @268-275
    quando a selic saiu de 15%? => previous_rate previous_rate=15 direction!=hold
    há quantas reuniões o Copom vem cortando? => streak last direction=cut
    when was the next cut after July 2025? => first direction=cut @273-280
    quantas vezes subiu com a Selic já acima de 12%? => count direction=hike previous_rate>12
    em 2025 a selic subiu quanto no ano? => sum net direction=hike @268-275
    quantas manutenções em cada um destes anos: 2024 e 2025?
        => count by:year direction=hold @260-275
    which meetings left the Selic at exactly 15%? => rate rate=15
    Need the number of cuts in each of 2024 and 2026, separately.
        => count by:year direction=cut @260,261,262,263,264,265,266,267,276,277,278,279,280,281,282
    cortes desde 2024 fora os de 25, qts => count direction=cut size!=25 @260-280
    For 2024, split it out: how many hikes and how many holds?
        => count by:year direction=hike @260-267 + count direction=hold @260-267
    Desde que os votos são nominais, em 2024, quantas decisões foram divididas?
        => count unanimous=False @260-280
""")
WORDS = cases("""
    a ata ainda fala em "pausa"? => mentions exists phrase=pausa document=ata used=True @280
    "pausa" é novo no comunicado 279?
        => mentions exists phrase=pausa document=comunicado entered=True @279
    quando saiu a palavra pausa? => mentions phrase=pausa left=True
    quando usaram "cautela" pela primeira vez? => mentions first phrase=cautela used=True
    quais atas de 2025 não têm "cautela"?
        => mentions phrase=cautela document=ata used=False @268-275
    em q copom "pausa" sumiu da ata? => mentions phrase=pausa document=ata left=True
    list the minutes in which "pausa" appears => mentions phrase=pausa document=ata used=True
    quando caiu a palavra cautela? => mentions phrase=cautela left=True
    what was the latest ata containing "pausa"? => mentions last phrase=pausa document=ata used=True
    depois de dizer "pausa", o que fizeram? => step,rate @(mentions phrase=pausa used=True)+1
    what came at the meeting after the last statement to use the word "pausa"?
        => step,rate @(mentions last phrase=pausa document=comunicado used=True)+1
    foi a primeira vez que o comunicado 279 usou "pausa"?
        => mentions exists phrase=pausa document=comunicado debut=True @279
    is "pausa" new wording in the August 2026 statement?
        => mentions exists phrase=pausa document=comunicado entered=True @280
    "pausa" saiu em quais atas? => mentions phrase=pausa document=ata used=True
    at which meeting did "pausa" drop out of the statement?
        => mentions phrase=pausa document=comunicado left=True
    quantos comunicados seguidos usaram "pausa"?
        => mentions streak phrase=pausa document=comunicado used=True
    desde quando não fala em "pausa"? => mentions last phrase=pausa left=True
    todas as atas de 2024 falam em "pausa"?
        => mentions every phrase=pausa document=ata used=True @260-267
    o que veio na reunião seguinte aos comunicados de 2025 com "pausa"?
        => step,rate @(mentions phrase=pausa document=comunicado used=True @268-275)+1
    "pausa" constava do comunicado divulgado após a reunião de maio de 2025?
        => mentions exists phrase=pausa document=comunicado used=True @270
""")
TEXTS = cases("""
    o que disseram do câmbio? => search @280
    qual a projeção de PIB na ata? => search @280
    o que a ata diz sobre tokens? => search @280
    o que o Copom achou do corte de impostos em jun/24? => search @263
    quando o Copom falou da seca? => search
    has the Copom ever discussed why droughts matter? => search
    o Copom sinalizou que vai cortar mais? => search @280
    guidance na penúltima alta do ciclo de 2024-25? => search @270
    o que mudou no fiscal? => redline @280
    como evoluiu o fiscal desde 2025? => timeline @268-280
    did they consider hiking by more than 100bp in March 2025? => search @269
    o petróleo nas atas de 2024 a 2025 => timeline @260-275
    o comunicado deixou a porta aberta pra corte em setembro? => search @280
    diff do guidance 272 -> 273 => redline @272,273
    quantos cortes em 2024 / dolar de partida da 278 => count direction=cut @260-267 + fx @278
    o que a ata 270 trouxe de diferente da anterior? => redline @269,270
    na 271 o BC avisou que ia parar de subir? => search @271
    resume a ata 279 => digest @279
    cola o § 15 da ata => excerpt @280
    preview da 281 => preview @281
    o que o Focus espera para a próxima reunião? => preview @281
    qual a decisão e a projeção de junho de 2026? => rate,step @279 + projections projection @279
    quantas altas em 2024 e quantos cortes?
        => count direction=hike @260-267 + count direction=cut @260-267
    qual foi o maior corte, e quando? => highest size direction=cut
    o fiscal piorou? o que a ata 277 diz? => search @277
    qual a Selic terminal da ata 269? => search @269
    find me the meeting where they blamed the drought => search
    por que o ciclo de set/24 começou só com 25? => search @265
    o que a ata 276 disse sobre o tamanho e a duração do ciclo? => search @276
    o que a ata de março de 2026 diz do fiscal que a de janeiro não dizia? => redline @277
    o que a ata 270 disse do ruído de mudar a meta fiscal? => search @270
    cortes em 2024, quantos? e a maior alta de 2025
        => count direction=cut @260-267 + highest size direction=hike @268-275
    quando foi a última manutenção, e quantas manutenções houve em 2024?
        => last direction=hold + count direction=hold @260-267
    quantas altas em 2025? manda também o câmbio de partida da 270
        => count direction=hike @268-275 + fx @270
    quantas manutenções em 2024 e quando foi a primeira alta do ano?
        => count direction=hold @260-267 + first direction=hike @260-267
    quantas altas em 2025? Alguma delas teve voto dividido?
        => count direction=hike @268-275 + exists direction=hike unanimous=False @268-275
    o que a ata anterior ao corte de março de 2026 disse do fiscal? => search @276
    is there any reference to the drought in the minutes? => search
    quando seria o pico da inflação em 12 meses, pela ata de março de 2025? => search @269
    who chaired the March 2025 meeting, and when was the first cut after it?
        => president @269 + first direction=cut @270-280
    the number of split votes in 2024, and the size of the 2024-25 hiking cycle
        => count unanimous=False @260-267 + sum net @265-271
    o que disse do crédito na última vez que subiu 100 pb? => search @269
    quantas altas em 2025 e quantas foram unânimes?
        => count direction=hike @268-275 + count direction=hike unanimous=True @268-275
    quantas altas em 2025 e qual foi a última?
        => count direction=hike @268-275 + last direction=hike @268-275
    Em março de 2024, o que foi sinalizado para o encontro de maio? => search @261
    What did they say about the exchange rate pass-through in the January 2025 minutes?
        => search @268
    what did they say on pass through in January 2025? => search @268
    o que a ata disse sobre pass-through em maio de 2024? => search @262
    any follow-through in March 2025 statement on fiscal? => search @269
    what did they say about carry-over in January 2025? => search @268
""")
DECLINED = cases("""
    ajuda => help
    o Copom vai cortar em setembro? => advice
    devo comprar NTN-B? => advice
    qual a cotação do dólar hoje? => market
    quantos cortes o México fez em 2024? => unread México
    projeção do Itaú para 2027? => unread Itaú
    quantas altas antes da pandemia? => unread antes da pandemia
    cortes unânimes ou acima de 50 => unread ou acima
    quantos cortes de 75 ou altas de 100? => unread ou altas
    depois do tarifaço, o copom seguinte veio com quantos bps? => unplaced
    maior igpm desde 2025 => unread igpm
    quantos cortes em 2026? e quantas altas com chuva?
        => count direction=cut @276-282 + unread chuva
    o que disseram do crédito na primeira reunião da pandemia? => unplaced
    quantas reuniões o Zeferino presidiu, e como votou em cada uma?
        => unread Zeferino presidiu + unread e como votou em cada uma?
    você recomendaria alongar a carteira? => advice
    qual foi a decisão de hoje? => no_meeting_then
    e na anterior? => nothing_to_follow
    quantos cortes teve aquele ciclo? => unplaced
    O aperto depois da eleição me parece bem mais curto hoje. Quantas altas ele teve? => unplaced
    zeferina foi voto vencido em quais? => unread zeferina
    out of the 20 meetings up to August 2026, how many were holds? => unread 20
    quais reuniões de 2025 não? => unread quais reuniões de 2025 não?
    quem nunca divergiu? => unread nunca
    2025 passou sem corte? => unread 2025 passou sem corte?
    só teve alta em 2025? => unread só teve alta em 2025?
    quantas vezes a projeção ficou abaixo da meta? => no_period
    IPCA acumulado no primeiro semestre de 2025
        => unread IPCA acumulado no primeiro semestre de 2025
    o que o Focus esperava para dezembro de 2024 em setembro de 2024? => no_period
    alguém faltou na 270? => unread alguém faltou na 270?
    quantos cortes em 2024, incluindo as manutenções? => unread incluindo as manutenções
    quantos % das decisões foram unânimes? => unread quantos % das decisões foram unânimes?
    qual foi o corte médio de 2024 excluindo o último?
        => unread qual foi o corte médio de 2024 excluindo o último?
    hawkish versus dovish surprises in 2024: how many of each?
        => unread hawkish versus dovish surprises in 2024: how many of each?
    qual o juro real ex-post em 2024? => unread ex-post
    em que anos só houve cortes? => unread em que anos só houve cortes?
    quantas vezes cortou com o Focus subindo? => unread Focus subindo
    o que a ata 267 diz, tirando o fiscal? => unread o que a ata 267 diz, tirando o fiscal?
    o que disse do crédito quando a Selic estava em 15%? => unplaced
    which hikes happened while unemployment was above 12%? => unread while unemployment
    quantas quedas do câmbio em 2025? => unread quedas
    quantas vezes cortou 25 quando o Focus esperava 50? => unread Focus esperava 50
    quantos dissensos por manutenção? => unread manutenção
    A gente terminou 2024 com que taxa depois do último Copom do ano? => unplaced
    Na reunião de junho de 2024, a trajetória de juros do cenário terminava 2025 em que nível?
        => unplaced
""")
AMONG_REMARKS = cases("""
    Em 2025, que foi atípico, quantas altas houve? => count direction=hike @268-275
    Com a troca da diretoria acabei perdendo o fio da meada. Quantos cortes houve em 2024?
        => count direction=cut @260-267
    Para a tabela do relatório trimestral, quantos cortes houve em 2024?
        => count direction=cut @260-267
    Primeiro, quantos cortes houve em 2024? Segundo, qual o placar da 270?
        => count direction=cut @260-267 + tally @270
    A Selic subiu muito em 2025. Em alguma reunião daquele ano a projeção para 2026 passou de 4%?
        => projections exists projection period=2026 projection>4 @268-275
    Estou estudando o aperto de 2025. Quem presidiu a reunião de março daquele ano?
        => president @269
    No levantamento do Focus de 15/05/2026, qual a mediana da Selic para 2027?
        => focus last median by:survey_of indicator=Selic period=2027 @2026-05-01..2026-05-15
""")
FOLLOW_UPS = cases("""
    crédito na 270 >> e o fiscal? => search @270
    crédito na 270 >> e na anterior? >> e na anterior? => search @268
    placar da 270 >> and the next one? => tally @271
    placar da 270 >> valeu! e na reunião antes dessa? => tally @269
    placar da 270 >> e duas reuniões antes? => tally @268
    placar de jan/25 >> mesma coisa pra março => tally @269
    decisão da 262 >> qual a Selic atual? => rate @280
    decisão da 262 >> teve voto contra? => every unanimous=False @262
    quem divergiu na 262? >> por quê? => search @262
    riscos de alta na 270 >> e os de baixa? => search @270
    o que a ata 270 diz do fiscal? >> mudou? => redline @270
    o que a ata 270 diz do fiscal? >> como isso evoluiu? => timeline
    o que mudou entre a 279 e a 280? >> e na anterior? => redline @278,279
    projeção de 2026 na 279 >> e para 2027? >> e na anterior?
        => projections projection period=2027 @278
    quantas altas de 50 desde 2024? >> e desde 2025? => count direction=hike size=50 @268-280
    quantos cortes em 2024? >> agora só os unânimes => count direction=cut unanimous=True @260-267
    quantos cortes em 2024? >> e quantas altas? => count direction=hike @260-267
    quantas altas em 2025? >> só as de 50 agora => count direction=hike size=50 @268-275
    quantos cortes em 2024? >> e altas? => count direction=hike @260-267
    qual o maior câmbio de partida em 2025? >> e o menor? => lowest fx @268-275
    quando foi o primeiro corte de 2026? >> e o último? => last direction=cut @276-282
    total do ciclo de corte de 2026 >> e o de 2024? => sum net @261,262
    último comunicado com "pausa"? >> e nas atas?
        => mentions last phrase=pausa document=ata used=True
    quantas altas desde 2024? >> now drop 2025 from that => count direction=hike year!=2025 @260-280
    quais decisões de 2024 surpreenderam? >> Certo. Restrinja agora às altas.
        => surprise!=0 direction=hike @260-267
    decisão da 270 >> e o que o Comitê antecipou para o encontro seguinte? => search @270
    decisão da 262 >> was it unanimous? >> who were the dissenters?
        => votes member side=minority @262
    câmbio de partida da 279 >> mudou? => change fx @278,279
    câmbio de partida na primeira alta de 2024 >> e na última de 2025? => fx @271
    juro real no início do ciclo de alta de 2024 >> e no fim? => real_rate @271
    quantas surpresas desde 2024? >> e para cima? => count surprise>0 @260-280
    erro da projeção de dez/24 para 2025 >> e o do Focus?
        => projections focus_error period=2025 @267
    quantas altas de 50 em 2025? >> e maiores? => unread e maiores?
    quantas altas de 50 em 2025? >> e as outras? => unread e as outras?
    quantas manutenções em 2024? >> quais foram essas reuniões? => direction=hold @260-267
    qual a maior alta de 2025? >> e a segunda? => highest#2 size direction=hike @268-275
    decisão de dezembro de 2024 >> e em janeiro? => rate,step @268
    o que a ata 265 diz do fiscal? >> não, quis dizer a 266 => search @266
    quem divergiu na 262? >> eles já tinham divergido antes? => unread eles
    quantos cortes de 50 desde 2024? >> qual foi o último? => last direction=cut size=50 @260-280
    quando foi a última alta? >> e a anterior? => last#2 direction=hike
    quantos cortes em 2024? >> quem votou contra?
        => votes member direction=cut side=minority @260-267
    projeção para 2026 na 275 >> subiu ou caiu? => projections projection period=2026 @274,275
    quantas manutenções desde 2024? >> só com selic acima de 11
        => count rate direction=hold rate>11 @260-280
    Total bp of the hiking cycle that began in 2024? >> What about the one from 2025?
        => unread What about the one from 2025?
""")


@pytest.mark.parametrize(
    ("messages", "ask"),
    [*LOOK_UPS, *HISTORIES, *WORDS, *TEXTS, *DECLINED, *AMONG_REMARKS, *FOLLOW_UPS],
)
def test_a_question_becomes_its_ask(messages, ask):
    assert read(*messages) == ask


@pytest.mark.parametrize(
    ("messages", "ask"),
    cases("""
        quantas vezes o Sigma divergiu? => votes count member=Diretor Sigma side=minority
        o Sigma já foi voto vencido? => votes exists member=Diretor Sigma side=minority
        qual foi a última reunião do Sigma? => votes last member=Diretor Sigma
        quantas altas? e o Sigma já divergiu?
            => count direction=hike + votes exists member=Diretor Sigma side=minority
        quem mais divergiu? => votes count highest by:member side=minority
        quem votou com o Sigma? => votes count by:member side=minority allies=Diretor Sigma
        quantas vezes a Zeferina divergiu? => unread Zeferina
        a ata ainda fala em estiagem? => mentions exists phrase=estiagem document=ata used=True @6
        qual a primeira ata a dizer que a seca não seria passageira? => search
    """),
)
def test_members_and_unquoted_words_are_those_of_the_documents(sample_corpus, messages, ask):
    assert read(*messages, corpus=sample_corpus, today=dt.date(2031, 10, 1)) == ask


UNAPPLIABLE = [
    *("em ano de eleição", "com o Ibovespa em queda", "quando choveu em Brasília", "no Chile"),
    *("segundo o Itaú", "acima do CDI", "sem a Argentina", "antes do carnaval", "só às quintas"),
    *("com desemprego acima de 10%", "under Lula", "when oil was above 100", "in leap years"),
    *("excluding recessions", "que agradaram o governo", "com o Fed subindo", "exceto as tardias"),
]
COMPUTED = [case.values[0][0] for case in HISTORIES + LOOK_UPS]
FORMS = [
    "{q} {c}?",
    "{q}, {c}?",
    "{c}, {q}?",
    "{q}? Considere só {c}.",
    "Só {c}. {q}?",
    "{c}: {q}?",
    "{q}? Não quero {c}.",
]


@given(st.sampled_from(COMPUTED), st.sampled_from(UNAPPLIABLE), st.sampled_from(FORMS))
def test_a_condition_that_cannot_be_applied_never_leaves_the_same_ask(question, condition, form):
    (plain,) = parse(question).parts
    narrowed = parse(form.format(q=question.rstrip("?"), c=condition))
    assert isinstance(plain.ask, Query)
    assert plain.ask not in [part.ask for part in narrowed.parts]


def test_what_is_set_aside_as_context_is_said():
    question = parse("Estou montando um slide sobre o Chile. Quantos cortes houve em 2024?")
    assert question.asides == ("Estou montando um slide sobre o Chile.",)
    assert question.parts[0].ask.measure == "count"


def test_the_nearest_question_that_can_be_answered_is_offered():
    (part,) = parse("quantos cortes em 2024 com o Ibovespa zerado?").parts
    assert part.ask.nearest == "quantos cortes em 2024?"


def test_a_conversation_stored_with_its_questions_alone_goes_on():
    stored = Thread(meetings=(270,), questions=("qual o placar da última?", "e na anterior?"))
    (part,) = parse_question("e na anterior?", CORPUS, stored, TODAY).parts
    assert (part.ask.fields, part.ask.scope.meetings) == (("tally",), (269,))


def test_a_desks_slang_is_read_as_the_words_that_it_stands_for():
    question = parse_question("quantas Talhadas?", CORPUS, Thread(), TODAY, {"talhadas": "cortes"})
    assert question.parts[0].ask == parse("quantos cortes?").parts[0].ask
