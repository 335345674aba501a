package dev.skep.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import dev.skep.servers.ServerProcesses;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;

/** {@code skep serve} in a process of its own, and a client for it. */
public final class SkepServer implements AutoCloseable {
  private static final Pattern ADDRESS = Pattern.compile("Dashboard: (http://[^/]+)/");

  private final ServerProcesses processes = new ServerProcesses("benchmark");
  private final String token = UUID.randomUUID().toString();
  private final JsonClient client;

  /** Returns once it has loaded its pipelines. */
  public SkepServer(Path project) throws IOException, InterruptedException {
    ProcessBuilder serve =
        Bench.skepCommand(project, "serve", "-C", project.toString(), "--port", "0");
    serve.environment().put("SKEP_TOKEN", token);
    processes.start("serve", serve);
    Path log = processes.folder().resolve("serve.log");
    processes.await(
        "skep serve", Duration.ofMinutes(3), () -> Files.readString(log).contains("Loaded "));
    String url =
        ADDRESS.matcher(Files.readString(log)).results().findFirst().orElseThrow().group(1);
    client = new JsonClient(url, token);
  }

  public JsonClient client() {
    return client;
  }

  /** The server and its worker. */
  public List<ProcessHandle> processes() {
    return processes.all();
  }

  /** Runs a pipeline's latest period, which must succeed, and tells when it ended. */
  public Instant run(String pipeline, Duration pollEvery) throws IOException, InterruptedException {
    return trigger(pipeline, "{}", pollEvery);
  }

  /** The same for one day. */
  public Instant run(String pipeline, LocalDate day, Duration pollEvery)
      throws IOException, InterruptedException {
    return trigger(pipeline, "{\"dt\": \"" + day + "\"}", pollEvery);
  }

  private Instant trigger(String pipeline, String body, Duration pollEvery)
      throws IOException, InterruptedException {
    String id =
        client.post("/api/v1/pipelines/" + pipeline + "/runs", body).at("/runs/0/id").asText();
    // The list is a single row to read, where the run's own page grows with each task.
    String list = "/api/v1/runs?limit=1&cursor=" + (Long.parseLong(id) + 1);
    JsonNode runs = client.await(list, "/items/0/state", "succeeded", pollEvery);
    return Instant.parse(runs.at("/items/0/finished_at").asText());
  }

  @Override
  public void close() {
    processes.close();
  }
}
