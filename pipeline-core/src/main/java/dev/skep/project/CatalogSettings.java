package dev.skep.project;

import dev.skep.kerberos.KerberosLogin;
import dev.skep.metastore.MetastoreSettings;
import dev.skep.yaml.Doc;
import dev.skep.yaml.Located;
import dev.skep.yaml.Template;
import java.net.URI;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The key {@code catalog} of the settings. */
public record CatalogSettings(
    @Doc("The kind of catalog: hive, for a Hive metastore.") Located<String> type,
    @Doc("thrift://HOST:PORT. Several, separated by commas, are tried in turn.") Template url,
    @Doc("The metastore's Kerberos principal. Default: hive/_HOST.") Optional<Template> principal,
    @Doc(
            "How long an overwritten folder stays as it was, for queries that are starting. Default: 100ms.")
        Optional<Duration> grace) {

  private static final Pattern SERVER =
      Pattern.compile("thrift://([\\w.-]+|\\[[\\p{XDigit}:]+])(:\\d{1,5})?/?");
  private static final int USUAL_PORT = 9083;

  MetastoreSettings resolve(
      Function<Template, String> fill, Optional<KerberosLogin> kerberos, boolean ownWarehouse) {
    if (!type.value().equals("hive")) {
      throw type.error(
          "Unknown catalog type '"
              + type.value()
              + "'. Write hive, or leave 'catalog' out to keep the catalog in the store.");
    } else if (principal.isPresent() && kerberos.isEmpty()) {
      throw principal
          .get()
          .error(
              "A metastore with a principal needs 'kerberos' in the settings. Write kerberos: {} to use the tickets from kinit.");
    }
    String service = principal.map(fill).orElse("hive/_HOST");
    if (!service.matches("[^/@]+/[^/@]+(@.+)?")) {
      throw principal
          .orElseThrow()
          .error("The metastore's principal must have the form hive/HOST@REALM.");
    }
    List<URI> servers =
        Arrays.stream(fill.apply(url).split(",", -1)).map(String::strip).map(this::server).toList();
    return new MetastoreSettings(
        servers, kerberos, service, grace.orElse(Duration.ofMillis(100)), ownWarehouse);
  }

  private URI server(String text) {
    Matcher parts = SERVER.matcher(text);
    URI server =
        parts.matches()
            ? URI.create(
                "thrift://"
                    + parts.group(1)
                    + Objects.requireNonNullElse(parts.group(2), ":" + USUAL_PORT))
            : null;
    if (server == null || server.getHost() == null || server.getPort() > 65_535) {
      throw url.error(
          "A metastore's url must have the form thrift://HOST:PORT, but is '" + text + "'.");
    }
    return server;
  }
}
