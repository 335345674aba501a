package dev.skep.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;

/**
 * One whole process, from its start to its exit.
 *
 * @param peakBytes its largest resident size, or 0 on a system without {@code /proc}
 */
public record Measurement(double seconds, double cpuSeconds, long peakBytes, List<String> output) {
  private static final int SAMPLE_MILLIS = 20;
  private static final int ROWS_SHOWN = 5;

  /** Runs a command, which must succeed. */
  public static Measurement of(ProcessBuilder command) throws IOException, InterruptedException {
    return of(command, 0);
  }

  /** Runs a command, which must exit with this status. */
  public static Measurement of(ProcessBuilder command, int status)
      throws IOException, InterruptedException {
    Path out = Files.createTempFile("benchmark", ".out");
    Path err = Files.createTempFile("benchmark", ".err");
    try {
      long start = System.nanoTime();
      Process process = command.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
      process.getOutputStream().close();
      long peak = 0;
      Duration cpu = Duration.ZERO;
      while (!process.waitFor(SAMPLE_MILLIS, TimeUnit.MILLISECONDS)) {
        peak = Math.max(peak, memory(process.pid(), "status", "VmHWM"));
        cpu = process.info().totalCpuDuration().orElse(cpu);
      }
      double seconds = (System.nanoTime() - start) / 1e9;
      if (process.exitValue() != status) {
        throw new IllegalStateException(command.command() + " failed:\n" + Files.readString(err));
      }
      return new Measurement(seconds, cpu.toNanos() / 1e9, peak, Files.readAllLines(out));
    } finally {
      Files.delete(out);
      Files.delete(err);
    }
  }

  /** A size in one of a process's {@code /proc} files, in bytes; 0 once the process has gone. */
  public static long memory(long pid, String file, String field) {
    try {
      return Files.readAllLines(Path.of("/proc", Long.toString(pid), file)).stream()
          .filter(line -> line.startsWith(field + ":"))
          .mapToLong(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")))
          .sum();
    } catch (IOException gone) {
      return 0;
    }
  }

  /** Runs the contenders in turn, so that drift hits all alike, and gives each one's median run. */
  public static List<Measurement> medians(int rounds, List<Callable<Measurement>> contenders)
      throws Exception {
    List<List<Measurement>> runs = new ArrayList<>();
    contenders.forEach(contender -> runs.add(new ArrayList<>()));
    for (int round = 0; round < rounds; round++) {
      for (int i = 0; i < contenders.size(); i++) {
        runs.get(i).add(contenders.get(i).call());
      }
    }
    runs.forEach(each -> each.sort(Comparator.comparingDouble(Measurement::seconds)));
    return runs.stream().map(each -> each.get(rounds / 2)).toList();
  }

  public static double median(List<Double> values) {
    return values.stream().sorted().toList().get(values.size() / 2);
  }

  /** For a run whose answer is read afterwards. */
  public Measurement withOutput(List<String> answer) {
    return new Measurement(seconds, cpuSeconds, peakBytes, answer);
  }

  /** This run and the next one as one piece of work. */
  public Measurement then(Measurement next) {
    return new Measurement(
        seconds + next.seconds,
        cpuSeconds + next.cpuSeconds,
        Math.max(peakBytes, next.peakBytes),
        next.output);
  }

  public double over(Measurement other) {
    return seconds / other.seconds;
  }

  /** Fails unless both printed the same rows. */
  public void requireSameOutput(Measurement other) {
    if (output.isEmpty() || !output.equals(other.output)) {
      int row = Math.max(0, Arrays.mismatch(output.toArray(), other.output.toArray()));
      throw new IllegalStateException(
          "The answers differ from row %d:%n%s%n%s"
              .formatted(row + 1, rowsFrom(row), other.rowsFrom(row)));
    }
  }

  private List<String> rowsFrom(int row) {
    return output.stream().skip(row).limit(ROWS_SHOWN).toList();
  }
}
