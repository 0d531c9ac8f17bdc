"""A folder's CSV files as rows, and a query over them, in plain loops. Nothing is imported from
the product, so that the two can be wrong only apart."""

import csv
import datetime as dt

day_of = dt.date.fromisoformat


def lines(folder, name):
    with (folder / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def minus(one, other, scale=1):
    return None if one is None or other is None else round((one - other) * scale, 2)


def medians(folder, name, column):
    rows = (row for row in lines(folder, name) if row["baseCalculo"] == "0")
    return {(row[column], day_of(row["Data"])): float(row["Mediana"]) for row in rows}


def on_the_eve(surveys, label, day):
    past_friday = False
    for back in range(1, 15):
        earlier = day - dt.timedelta(back)
        past_friday = past_friday or earlier.weekday() == 4
        if past_friday and (label, earlier) in surveys:
            return surveys[label, earlier]
    return None


def meetings(folder):
    days = {int(row["meeting"]): day_of(row["date"]) for row in lines(folder, "calendar.csv")}
    decided, left = {}, {}
    for row in lines(folder, "selic.csv"):
        left[int(row["meeting"])] = float(row["target"])
        if row["between_meetings"] == "0":
            decided[int(row["meeting"])] = float(row["target"])
    selic = medians(folder, "focus/selic.csv", "Reuniao")
    ahead = medians(folder, "focus/ipca_12m.csv", "Suavizada")
    rows, last = [], {"step": None, "direction": None}
    for meeting in range(min(days), max(decided) + 1):
        day, rate, before = days[meeting], decided.get(meeting), left.get(meeting - 1)
        step = minus(rate, before, 100)
        way = None if step is None else ["hold", "hike", "cut"][(step > 0) - (step < 0)]
        nth = sum(other.year == day.year and other <= day for other in days.values())
        expected = on_the_eve(selic, f"R{nth}/{day.year}", day)
        inflation = on_the_eve(ahead, "S", day)
        last = {
            "meeting": meeting,
            "date": day,
            "year": day.year,
            "month": day.month,
            "rate": rate,
            "previous_rate": before,
            "step": step,
            "size": None if step is None else abs(step),
            "net": minus(left.get(meeting), before, 100),
            "direction": way,
            "previous_step": last["step"],
            "place": way and (last["place"] + 1 if way == last["direction"] else 1),
            "days": (days[meeting + 1] - day).days if meeting < max(decided) else 0,
            "expected": expected,
            "surprise": minus(rate, expected, 100),
            "real_rate": inflation and round(100 * (100 + rate) / (100 + inflation) - 100, 2),
        }
        rows.append(last)
    return rows


def months(folder):
    rows, changes = [], []
    for line in lines(folder, "series/ipca.csv"):
        day, level = day_of(line["data"]), 1
        changes.append(float(line["valor"]))
        for change in changes[-12:]:
            level *= 1 + change / 100
        outturn = round(100 * level - 100, 2) if len(changes) >= 12 else None
        dates = {"date": day, "year": day.year, "month": day.month}
        rows.append(dates | {"monthly": changes[-1], "outturn": outturn})
    return rows


def meets(row, condition):
    cell = row[condition["field"]]
    wanted = row[condition["other"]] if "other" in condition else condition["value"]
    if cell is None or wanted is None:
        return False
    if condition["op"] in ("=", "!="):
        return (cell in (wanted if isinstance(wanted, list) else [wanted])) == (
            condition["op"] == "="
        )
    if cell == wanted:
        return condition["op"] in ("<=", ">=")
    return (cell < wanted) == (condition["op"] in ("<", "<="))


def in_scope(rows, scope):
    if not scope:
        return rows
    since, until = scope.get("since", dt.date.min), scope.get("until", dt.date.max)
    places = [n for n, row in enumerate(rows) if since <= row["date"] <= until]
    if "meetings" in scope:
        places = [n for n in places if rows[n]["meeting"] in scope["meetings"]]
    if "of" in scope:
        _, found = run(rows, scope["of"])
        places = [n for n in places if rows[n] in found]
    moved = [n + scope.get("shift", 0) for n in places]
    return [rows[n] for n in moved if 0 <= n < len(rows)]


def picked(items, sizes, pick):
    if pick["order"] in ("first", "last"):
        sizes = list(range(len(items)))
    if pick["order"] in ("largest", "smallest"):
        sizes = [abs(size) for size in sizes]
    ranking = sorted(set(sizes))
    if pick["order"] in ("last", "highest", "largest"):
        ranking.reverse()
    wanted = ranking[pick["nth"] - 1 :][: pick["take"]]
    return [item for item, size in zip(items, sizes, strict=True) if size in wanted]


def measured(rows, query):
    figures = [row[query["fields"][0]] for row in rows if query["fields"]]
    match query["measure"]:
        case "exists":
            return bool(rows)
        case "sum":
            return sum(figures)
        case "mean":
            return sum(figures) / len(figures) if figures else None
        case "change":
            return figures[-1] - figures[0] if figures[1:] else None
    return len(rows)


def longest_runs(rows, query):
    runs = []
    for row in rows:
        if runs and runs[-1][-1]["meeting"] == row["meeting"] - 1:
            runs[-1].append(row)
        else:
            runs.append([row])
    is_timed = query["measure"] == "duration"
    sizes = [sum(row["days"] if is_timed else 1 for row in each) for each in runs]
    best = picked(runs, sizes, {"order": "highest", "nth": 1, "take": 1})
    return max(sizes, default=None), [row for each in best for row in each]


def run(table, query):
    """The value, which for a breakdown is each group's, and the rows that it rests on."""
    needed = [name for name in (*query["fields"], query.get("group_by")) if name]
    rows = [
        row
        for row in in_scope(table, query["scope"])
        if all(meets(row, condition) for condition in query["where"])
        and all(row[name] is not None for name in needed)
    ]
    if query["measure"] in ("streak", "duration"):
        return longest_runs(rows, query)
    if key := query.get("group_by"):
        groups = {row[key]: [each for each in rows if each[key] == row[key]] for row in rows}
        values = {name: measured(group, query) for name, group in groups.items()}
        names = [name for name, value in values.items() if value is not None]
        if "pick" in query:
            names = picked(names, [values[name] for name in names], query["pick"])
            rows = [row for row in rows if row[key] in names]
        return {name: values[name] for name in names}, rows
    if "pick" in query:
        rows = picked(rows, [row[query["fields"][0]] for row in rows], query["pick"])
    return measured(rows, query), rows
