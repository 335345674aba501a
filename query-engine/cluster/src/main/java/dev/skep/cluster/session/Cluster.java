package dev.skep.cluster.session;

import dev.skep.cluster.client.ClusterClient;
import dev.skep.cluster.client.ClusterConnection;
import dev.skep.cluster.client.ClusterException;
import dev.skep.engine.EngineContext;
import dev.skep.formats.extension.Extension;
import dev.skep.hiveql.Spelling;
import dev.skep.hiveql.TableName;
import dev.skep.kerberos.KerberosLogin;
import dev.skep.yaml.DefinitionException;
import java.io.UncheckedIOException;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.slf4j.LoggerFactory;

/**
 * The configuration of one Hive or Spark engine, from {@code engines} in the settings.
 *
 * @param staging a folder that both Skep and the cluster can read and write
 */
public record Cluster(
    Flavor flavor,
    ClusterClient.Address address,
    Optional<String> staging,
    String scratchDatabase,
    EngineContext context) {
  private static final Set<String> KEYS =
      Set.of("url", "user", "password", "staging", "scratch_database", "ui", "hive_version");

  public static Cluster of(Flavor flavor, EngineContext context) {
    Map<String, String> options = context.options();
    String engine = "A " + flavor.name().toLowerCase(Locale.ROOT) + " engine in the settings";
    for (String key : options.keySet()) {
      if (!KEYS.contains(key)) {
        throw new DefinitionException(
            engine + " has the unknown key '" + key + "'." + Spelling.didYouMean(key, KEYS));
      }
    }
    String url = options.getOrDefault("url", "");
    if (!url.startsWith(flavor.scheme())) {
      throw new DefinitionException(
          engine + " needs a 'url' of the form " + flavor.scheme() + "host:port.");
    }
    Function<String, Optional<String>> option = key -> Optional.ofNullable(options.get(key));
    return new Cluster(
        flavor,
        new ClusterClient.Address(
            url, option.apply("user"), option.apply("password"), option.apply("ui")),
        option.apply("staging"),
        options.getOrDefault("scratch_database", TableName.DEFAULT_DATABASE),
        context);
  }

  /** The major release of a Hive server, if {@code hive_version} gives it. */
  public Optional<Integer> hiveRelease() {
    return Optional.ofNullable(context.options().get("hive_version"))
        .filter(version -> !flavor.needsTranslation() && version.matches("[1-4](\\..*)?"))
        .map(version -> Integer.parseInt(version.substring(0, 1)));
  }

  /** The host and port, which name the cluster in messages and in the store. */
  public String server() {
    return address.url().substring(flavor.scheme().length()).split("[/;?#]", 2)[0];
  }

  /**
   * Loads the client's extension, makes its class loader the thread's context loader, and connects.
   */
  ClusterConnection connect() {
    String extension = "skep-" + flavor.name().toLowerCase(Locale.ROOT);
    // Logging finds its configuration through the context class loader, so it is started first.
    var unused = LoggerFactory.getILoggerFactory();
    Thread.currentThread().setContextClassLoader(Extension.loader(extension));
    ClusterClient client = Extension.load(extension, ClusterClient.class);
    KerberosLogin login = KerberosLogin.current().orElse(null);
    if (login == null
        || !address.url().contains(";principal=")
        || address.url().contains(";kerberosAuthType=")) {
      return client.connect(address);
    }
    // Hive's driver then uses the caller's identity, and not Hadoop's own login.
    String url = address.url().replace(";principal=", ";kerberosAuthType=fromSubject;principal=");
    var own = new ClusterClient.Address(url, address.user(), address.password(), address.ui());
    try {
      return login.authenticate(RuntimeException.class, () -> client.connect(own));
    } catch (UncheckedIOException e) {
      throw new ClusterException(
          ClusterException.Kind.NO_ANSWER,
          String.valueOf(Objects.requireNonNullElse(e.getCause(), e).getMessage()),
          e);
    }
  }
}
