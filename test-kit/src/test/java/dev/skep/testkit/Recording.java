package dev.skep.testkit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A statement of the corpus, and what Hive made of it. */
public record Recording(String kind, String sql, List<String> rows) {
  public enum Verdict {
    RIGHT,
    WRONG,
    /** Hive ran it, and Skep failed. */
    REFUSED,
    /** Hive failed, and Skep ran it. */
    ACCEPTED
  }

  public static final Path CORPUS =
      Checkout.ROOT.resolve("query-engine/embedded/src/test/resources/corpus");

  private static final Pattern WHOLE_SECOND =
      Pattern.compile("^(\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d:\\d\\d)\\.0$");
  private static final Pattern ZERO_WITH_EXPONENT = Pattern.compile("^0E-(\\d+)$");

  /** The names of the corpus's files. */
  public static List<String> files() throws IOException {
    try (Stream<Path> files = Files.list(CORPUS)) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(name -> name.endsWith(".slt"))
          .sorted()
          .toList();
    }
  }

  /** All files, or with {@code -Dcorpus=strings} those whose names contain that text. */
  public static List<String> chosenFiles() throws IOException {
    return files().stream()
        .filter(name -> name.contains(System.getProperty("corpus", "")))
        .toList();
  }

  /** The variables that the statements name, for a run in an empty folder. */
  public static Map<String, String> variables(Path folder) {
    return Map.of(
        "data", CORPUS.resolve("data").toString(), "tmp", folder.resolve("scratch").toString());
  }

  public static List<Recording> read(String file) throws IOException {
    List<Recording> recordings = new ArrayList<>();
    for (String block :
        Files.readString(CORPUS.resolve(file)).replaceAll("\n+\\z", "").split("\n\n", -1)) {
      List<String> lines =
          Arrays.stream(block.split("\n", -1)).dropWhile(line -> line.startsWith("#")).toList();
      if (!lines.isEmpty()) {
        int cut = lines.contains("----") ? lines.indexOf("----") : lines.size();
        recordings.add(
            new Recording(
                lines.get(0),
                String.join("\n", lines.subList(1, cut)),
                lines.stream().skip(cut + 1L).toList()));
      }
    }
    return recordings;
  }

  /** The statement on one line. */
  public String summary() {
    return sql.replaceAll("\\s+", " ");
  }

  /** The rows that a session gives for the statement, or its failure. */
  public List<String> answerOf(TestSession session) {
    return answerOf(session::sql);
  }

  /** As {@link #answerOf(TestSession)}, but a query shares the transaction of the one before. */
  public List<String> answerInTransaction(TestSession session) {
    boolean isQuery = sql.matches("(?is)(select|with)\\b(?!.*\\binsert\\b).*");
    return answerOf(isQuery ? session::read : session::sql);
  }

  private List<String> answerOf(Function<String, List<String>> runner) {
    try {
      return runner.apply(sql);
    } catch (RuntimeException e) {
      return List.of("FAILED: " + e.getMessage());
    }
  }

  /** The statement with what a session makes of it, in place of what Hive did. */
  public Recording recordedAgain(TestSession session) {
    List<String> answer = answerOf(session);
    String succeeded = kind.equals("statement error") ? "query rowsort" : kind;
    return new Recording(isFailure(answer) ? "statement error" : succeeded, sql, answer);
  }

  public static boolean isFailure(List<String> printed) {
    return printed.stream().anyMatch(line -> line.startsWith("FAILED:"));
  }

  public Verdict judge(List<String> printed) {
    boolean failed = isFailure(printed);
    if (kind.equals("statement error")) {
      return failed ? Verdict.RIGHT : Verdict.ACCEPTED;
    } else if (failed) {
      return Verdict.REFUSED;
    }
    return kind.equals("statement ok") || comparable(printed).equals(comparable(rows))
        ? Verdict.RIGHT
        : Verdict.WRONG;
  }

  private List<String> comparable(List<String> lines) {
    List<String> plain = lines.stream().map(Recording::plainRow).toList();
    return kind.equals("query rowsort") ? plain.stream().sorted().toList() : plain;
  }

  private static String plainRow(String row) {
    return Arrays.stream(row.split("\t", -1))
        .map(Recording::plainCell)
        .collect(Collectors.joining("\t"));
  }

  /** The answers came through JDBC, whose text differs from the command line's in three ways. */
  private static String plainCell(String cell) {
    String text = WHOLE_SECOND.matcher(cell.equals("(empty)") ? "" : cell).replaceAll("$1");
    return ZERO_WITH_EXPONENT
        .matcher(text)
        .replaceAll(zero -> "0." + "0".repeat(Integer.parseInt(zero.group(1))));
  }
}
