package dev.skep.servers;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/** The processes of one server and their scratch folder. All are removed on close or JVM exit. */
public final class ServerProcesses implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(250);
  private static final int LOG_LINES_SHOWN = 40;

  private final Path folder;
  private final List<Process> processes = new CopyOnWriteArrayList<>();
  private final List<Process> quitting = new CopyOnWriteArrayList<>();
  private final List<Path> logs = new CopyOnWriteArrayList<>();

  public ServerProcesses(String name) throws IOException {
    folder = Files.createTempDirectory("skep-" + name);
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
  }

  public static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  public Path folder() {
    return folder;
  }

  /** Starts a process in the folder, with its output in NAME.log. */
  public Process start(String name, ProcessBuilder command) throws IOException {
    Path log = folder.resolve(name + ".log");
    Process process =
        command
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    processes.add(process);
    logs.add(log);
    return process;
  }

  /** Has a process get SIGQUIT, and time to clean up, before it would be killed. */
  void quitFirst(Process process) {
    quitting.add(process);
  }

  /** Runs a step that must succeed, and returns what it printed. */
  public String run(String name, ProcessBuilder command) throws IOException, InterruptedException {
    Process process = start(name, command);
    if (process.waitFor() != 0) {
      throw failure(name + " failed");
    }
    processes.remove(process);
    return Files.readString(folder.resolve(name + ".log"));
  }

  /** Polls until the answer is true. An exception counts as false. */
  public void await(String what, Duration limit, Callable<Boolean> ready)
      throws IOException, InterruptedException {
    long deadline = System.nanoTime() + limit.toNanos();
    String lastFault = "";
    while (System.nanoTime() < deadline && processes.stream().anyMatch(Process::isAlive)) {
      try {
        if (ready.call()) {
          return;
        }
      } catch (Exception notYet) {
        lastFault = " (" + notYet + ")";
      }
      Thread.sleep(POLL.toMillis());
    }
    throw failure("Gave up waiting for " + what + lastFault);
  }

  /** Polls until something listens on a loopback port. */
  void awaitPort(String what, int port) throws IOException, InterruptedException {
    await(
        what,
        Duration.ofMinutes(3),
        () -> {
          new Socket(InetAddress.getLoopbackAddress(), port).close();
          return true;
        });
  }

  private IllegalStateException failure(String reason) throws IOException {
    StringBuilder message = new StringBuilder(reason);
    for (Path log : logs) {
      List<String> lines = Files.readAllLines(log, StandardCharsets.ISO_8859_1);
      message.append("\n== ").append(log.getFileName()).append('\n');
      int first = Math.max(0, lines.size() - LOG_LINES_SHOWN);
      message.append(String.join("\n", lines.subList(first, lines.size())));
    }
    return new IllegalStateException(message.toString());
  }

  /** The started processes and their descendants. */
  public List<ProcessHandle> all() {
    return processes.stream()
        .flatMap(process -> Stream.concat(Stream.of(process.toHandle()), process.descendants()))
        .toList();
  }

  @Override
  public synchronized void close() {
    quitting.stream().filter(Process::isAlive).forEach(ServerProcesses::quit);
    all().forEach(ProcessHandle::destroyForcibly);
    processes.forEach(process -> process.onExit().join());
    processes.clear();
    try {
      PathUtils.deleteDirectory(folder);
    } catch (IOException ignored) {
      // It is in the temporary folder, and may have gone with an earlier close.
    }
  }

  private static void quit(Process process) {
    try {
      new ProcessBuilder("sh", "-c", "kill -QUIT " + process.pid()).start().waitFor();
      process.waitFor(1, TimeUnit.MINUTES);
    } catch (IOException notSent) {
      // It is killed next.
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
