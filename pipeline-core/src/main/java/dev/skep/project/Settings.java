package dev.skep.project;

import dev.skep.yaml.ByteSize;
import dev.skep.yaml.Doc;
import dev.skep.yaml.InvalidValueException;
import dev.skep.yaml.Located;
import dev.skep.yaml.Shorthand;
import dev.skep.yaml.Template;
import dev.skep.yaml.Yaml;
import java.time.Duration;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The settings file as written. Every key may be left out. */
@Doc("The settings of a Skep project.")
public record Settings(
    @Doc(
            "Another settings file, whose tables are read until these settings have written their own.")
        Optional<Located<String>> base,
    @Doc("Where the embedded engine's tables go: a folder, hdfs:// or s3a://. Default: warehouse.")
        Optional<Template> warehouse,
    @Doc("A Hive metastore as the embedded engine's catalog. Default: the store.")
        Optional<CatalogSettings> catalog,
    @Doc("The login for the metastore, HDFS and HiveServer2.") Optional<KerberosSettings> kerberos,
    @Doc("The local cache of what was read from HDFS and S3.") Optional<CacheSettings> cache,
    @Doc("The catalog and run ledger: a SQLite file, or a JDBC URL. Default: .skep/skep.db.")
        Optional<StoreAddress> store,
    @Doc("The folder of task logs. Default: .skep/logs.") Optional<Template> logs,
    @Doc("The engine of pipelines that name none. Default: embedded.")
        Optional<Located<String>> engine,
    @Doc("Engines by name: a type, and that type's own keys.")
        Map<String, Map<String, Template>> engines,
    @Doc("The Hive release whose answers to give. Default: the latest.")
        Optional<Located<String>> hiveVersion,
    @Doc("The zone of skep sql, and of pipelines that name none. Default: UTC.")
        Optional<ZoneId> timezone,
    @Doc("Databases and servers by name.") Map<String, Yaml.Mapping> connections,
    @Doc("How many tasks of each pool may run at once. Tasks that name none are in 'default'.")
        Map<String, Integer> pools,
    @Doc("The most that the 'memory' of a process's running tasks may add up to.")
        Optional<ByteSize> memoryBudget,
    @Doc("Parameters for all pipelines.") Map<String, Template> params,
    @Doc("Hive settings for all pipelines and for skep sql.") Map<String, Template> set,
    @Doc("How long history is kept.") Optional<Expiry> retention,
    @Doc("How soon other processes take over the tasks of one that died. Default: 30s.")
        Optional<Duration> lease,
    @Doc("How long a stopping server lets running tasks finish. Default: 1m.")
        Optional<Duration> drainTimeout,
    @Doc("Where alerts are sent.") Optional<Yaml> alerts,
    @Doc("The HTTP side of skep serve.") Optional<Yaml> server) {

  public static final String DEFAULT_POOL = "default";

  /** The defaults, written out so that a project without settings loads no YAML library. */
  static final Settings NONE =
      new Settings(
          Optional.empty(),
          Optional.empty(),
          Optional.empty(),
          Optional.empty(),
          Optional.empty(),
          Optional.empty(),
          Optional.empty(),
          Optional.empty(),
          Map.of(),
          Optional.empty(),
          Optional.empty(),
          Map.of(),
          Map.of(),
          Optional.empty(),
          Map.of(),
          Map.of(),
          Optional.empty(),
          Optional.empty(),
          Optional.empty(),
          Optional.empty(),
          Optional.empty());

  public Settings {
    for (Map.Entry<String, Integer> pool : pools.entrySet()) {
      if (pool.getValue() < 1) {
        throw new InvalidValueException(
            "pools", "The pool '" + pool.getKey() + "' could run nothing. Give it 1 or more.");
      }
    }
    if (lease.isPresent() && lease.get().toSeconds() < 1) {
      throw new InvalidValueException("lease", "A lease must last 1s or more.");
    }
  }

  public record StoreAddress(
      @Doc("A SQLite file, or a JDBC URL for SQLite, MySQL, MariaDB or PostgreSQL.") @Shorthand
          Template url,
      @Doc("The database user.") Optional<Template> user,
      @Doc("That user's password.") Optional<Template> password) {}

  public record CacheSettings(
      @Doc("Its folder, which processes may share. Default: .skep/cache.")
          Optional<Template> folder,
      @Doc("The most that it holds. Default: 2GB.") Optional<ByteSize> size) {}

  public record Expiry(
      @Doc("How long replaced and dropped data stays restorable. Default: 7d.")
          Optional<Duration> versions,
      @Doc("How long task logs and kept rejects stay. Default: 30d.") Optional<Duration> logs,
      @Doc("How long the ledger keeps runs and attempts. Default: 400d.")
          Optional<Duration> runs) {}

  public ZoneId zone() {
    return timezone.orElseGet(() -> ZoneId.of("UTC"));
  }

  public Duration keepVersions() {
    return retention.flatMap(Expiry::versions).orElse(Duration.ofDays(7));
  }

  public Duration keepLogs() {
    return retention.flatMap(Expiry::logs).orElse(Duration.ofDays(30));
  }

  public Duration keepRuns() {
    return retention.flatMap(Expiry::runs).orElse(Duration.ofDays(400));
  }

  public Duration leaseLength() {
    return lease.orElse(Duration.ofSeconds(30));
  }

  public Duration drainLength() {
    return drainTimeout.orElse(Duration.ofMinutes(1));
  }

  /** The default memory limit of a task, chosen so that a full default pool fits the budget. */
  public Optional<ByteSize> memoryShare() {
    return memoryBudget.map(
        budget -> new ByteSize(budget.bytes() / poolSizes().getOrDefault(DEFAULT_POOL, 1)));
  }

  /** The size of every pool, {@code default} included. */
  public Map<String, Integer> poolSizes() {
    Map<String, Integer> sizes = new LinkedHashMap<>(pools);
    sizes.putIfAbsent(DEFAULT_POOL, Math.max(4, Runtime.getRuntime().availableProcessors()));
    return sizes;
  }
}
