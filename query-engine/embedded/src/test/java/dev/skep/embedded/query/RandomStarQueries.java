package dev.skep.embedded.query;

import java.util.Random;

/** Makes queries over a fact table, which is written as FACTS, and the dimension {@code days}. */
final class RandomStarQueries {
  private static final String FIGURES =
      "count(*), sum(f.id), sum(f.amount), min(f.dt), max(f.name)";

  private final Random random;

  RandomStarQueries(Random random) {
    this.random = random;
  }

  String query() {
    String facts = facts() + " f";
    String days = days() + " d";
    String key = key();
    return switch (random.nextInt(9)) {
      case 0 -> select(facts + ", " + days, key + " AND " + ofDays() + " AND " + ofFacts("f"));
      case 1, 2 ->
          "SELECT %s, count(d.sk) FROM %s %s JOIN %s ON %s AND %s WHERE %s"
              .formatted(FIGURES, facts, kind(), days, key, either(), either());
      case 3 ->
          "SELECT %s, count(d.sk) FROM %s %s JOIN %s ON %s WHERE %s"
              .formatted(FIGURES, days, kind(), facts, key, either());
      case 4 -> {
        String[] sides = key.replace("<=>", "=").split(" = ");
        yield select(
            facts,
            "%s %s (SELECT %s FROM %s WHERE %s) %s %s"
                .formatted(
                    sides[0],
                    pick("IN", "IN", "NOT IN"),
                    sides[1],
                    days,
                    ofDays(),
                    pick("AND", "OR"),
                    ofFacts("f")));
      }
      case 5 ->
          select(
              facts,
              "%s (SELECT 1 FROM %s WHERE %s AND %s)"
                  .formatted(pick("EXISTS", "NOT EXISTS"), days, key, ofDays()));
      case 6 ->
          select(
              "%s LEFT %s JOIN %s ON %s AND %s"
                  .formatted(facts, pick("SEMI", "ANTI"), days, key, ofDays()),
              ofFacts("f"));
      case 7 ->
          select(
              "%s JOIN %s ON %s %s JOIN %s g ON g.%s"
                  .formatted(facts, days, key, kind(), facts(), pick("sk = f.sk", "id = f.id + 3")),
              ofDays() + " AND " + ofFacts("g"));
      default -> select(facts, "%s %s %s".formatted(ofFacts("f"), pick("AND", "OR"), ofFacts("f")));
    };
  }

  private static String select(String from, String where) {
    return "SELECT " + FIGURES + " FROM " + from + " WHERE " + where;
  }

  private String kind() {
    return pick("", "LEFT", "RIGHT", "FULL");
  }

  private String facts() {
    return pick(
        "FACTS",
        "FACTS",
        "(SELECT * FROM FACTS x WHERE " + ofFacts("x") + ")",
        "(SELECT * FROM FACTS x WHERE x.k = 1 UNION ALL SELECT * FROM FACTS y WHERE y.sk > 20)",
        "(SELECT * FROM FACTS ORDER BY id, dt LIMIT 30)");
  }

  private String days() {
    return pick(
        "days",
        "days",
        "(SELECT * FROM days ORDER BY sk DESC, dt LIMIT 9)",
        "(SELECT * FROM days WHERE week = 1 UNION ALL SELECT * FROM days WHERE sk = 22)",
        "(SELECT sk, dt, day, week FROM days GROUP BY sk, dt, day, week WITH ROLLUP)",
        "(SELECT b.sk, b.dt, b.day, a.week FROM days a LEFT JOIN days b ON a.sk = b.sk + 20)",
        "(SELECT * FROM days WHERE week = (SELECT max(week) FROM days WHERE sk < 9))",
        "(SELECT 3 sk, '2021-03-04' dt, DATE '2021-03-05' day, 0 week)");
  }

  private String key() {
    return pick(
        "f.sk = d.sk",
        "f.sk <=> d.sk",
        "f.sk = nvl(d.sk, 4)",
        "nvl(f.sk, 4) = d.sk",
        "f.sk = d.sk / 2",
        "f.sk = CAST(d.sk AS STRING)",
        "f.dt = d.dt",
        "f.dt = d.day",
        "f.dt = date_sub(d.day, 1)",
        "f.day = d.day",
        "f.day = d.dt",
        "f.ts = d.day",
        "f.id = d.sk * 3",
        "f.amount = d.sk",
        "f.name = concat('n', d.sk)");
  }

  private String either() {
    return random.nextBoolean() ? ofDays() : ofFacts("f");
  }

  private String ofDays() {
    return pick(
        "d.week = 1",
        "d.week = 1",
        "d.week = 9",
        "d.week IS NULL",
        "d.sk IS NULL",
        "d.day > '2021-03-17'",
        "nvl(d.week, 0) = 0",
        "true");
  }

  private String ofFacts(String alias) {
    return pick(
            "true",
            "_.k = 1",
            "_.id < 9.5",
            "_.id >= 40 AND _.id <> 41",
            "_.id IN (0, 17, NULL, 71)",
            "NOT _.id BETWEEN 6 AND 60",
            "_.k = '2'",
            "_.amount > 7",
            "_.amount BETWEEN 2.001 AND 3.995",
            "_.amount IS NULL",
            "_.name IS NOT NULL",
            "_.name > '\\uFFFD'",
            "_.name <= 'n12'",
            "_.day < '1583-01-01'",
            "_.day >= CAST('2021-03-09 12:00:00' AS TIMESTAMP)",
            "_.day <= date_add('2021-03-01', 5)",
            "_.ts < DATE '2021-03-07'",
            "_.ts = '2021-03-11 00:00:00.000001'",
            "_.flag",
            "_.flag = false")
        .replace("_.", alias + ".");
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
