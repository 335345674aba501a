package dev.skep.monitoring.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.ledger.Summaries;
import dev.skep.monitoring.Cached;
import dev.skep.server.ServerContext;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import java.util.function.Consumer;

/**
 * Prometheus text. Each scrape fills new registries, so a figure that is no longer there is absent,
 * and an idle server holds no meters.
 */
public final class Metrics {
  public static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

  private final ServerContext server;
  private final Summaries summaries;
  private final PipelineMeters pipelines;
  private final TaskText tasks = new TaskText();
  private final Cached<byte[]> taskText = new Cached<>();

  public Metrics(ServerContext server) {
    this.server = server;
    this.summaries = new Summaries(server.project());
    this.pipelines = new PipelineMeters(server, summaries);
  }

  /** The parts of the text, in order. */
  public List<byte[]> scrape() {
    List<Long> stamp = summaries.stamp();
    return List.of(
        taskText.get(stamp, () -> tasks.of(server.ledger().history().totals())),
        text(registry -> {
              pipelines.bindTo(registry, stamp);
              new ProcessMeters().bindTo(registry);
              new JvmMemoryMetrics().bindTo(registry);
              new UptimeMetrics().bindTo(registry);
            })
            .getBytes(UTF_8));
  }

  static String text(Consumer<MeterRegistry> meters) {
    PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    meters.accept(registry);
    return registry.scrape();
  }
}
