package dev.skep.store;

import java.sql.SQLException;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A {@code jdbc:mysql:} or {@code jdbc:mariadb:} URL, as MariaDB's driver must be given it. That
 * driver ignores most TLS options of MySQL's Connector/J, and would connect in plain text.
 *
 * @param url without options
 */
public record MysqlAddress(String url, Properties options) {
  /**
   * @param given options that the URL's own override
   * @throws SQLException if the TLS options are malformed or contradict each other
   */
  public static MysqlAddress of(String url, Properties given) throws SQLException {
    // The driver ignores the case of names.
    Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    given.stringPropertyNames().forEach(name -> options.put(name, given.getProperty(name)));
    String[] parts = url.split("\\?", 2);
    if (parts.length > 1 && !parts[1].isEmpty()) {
      for (String option : parts[1].split("&", -1)) {
        String[] pair = option.split("=", 2);
        options.put(pair[0], pair.length == 1 ? "" : pair[1]);
      }
    }
    translateTls(parts[0], options);
    Properties properties = new Properties();
    properties.putAll(options);
    return new MysqlAddress(parts[0].replaceFirst("^jdbc:mysql:", "jdbc:mariadb:"), properties);
  }

  private static void translateTls(String url, Map<String, String> options) throws SQLException {
    rename(options, "enabledTLSProtocols", "enabledSslProtocolSuites");
    rename(options, "tlsVersions", "enabledSslProtocolSuites");
    rename(options, "tlsCiphersuites", "enabledSslCipherSuites");
    // These can turn on checks of the certificate, which UnverifiedTls would then skip.
    boolean ownTls =
        url.toLowerCase(Locale.ROOT).contains("sslmode")
            || Stream.of("credentialType", "tlsSocketType").anyMatch(options::containsKey);
    boolean local = Stream.of("localSocket", "pipe").anyMatch(options::containsKey);
    // Connector/J's default. A stock MySQL 8 takes a first login's password only over TLS.
    boolean preferredByDefault = url.startsWith("jdbc:mysql:") && !ownTls && !local;
    String explicit = options.getOrDefault("sslMode", "");
    Optional<String> mode = explicit.isEmpty() ? olderMode(options) : Optional.of(explicit);
    if (mode.isEmpty() && preferredByDefault) {
      mode = Optional.of("PREFERRED");
    }
    // The driver would let it override sslMode.
    options.remove("useSSL");
    mode.ifPresent(chosen -> options.put("sslMode", chosen));
    if (mode.filter("PREFERRED"::equalsIgnoreCase).isPresent()) {
      options.put("sslMode", "allow");
      if (!ownTls) {
        options.put("tlsSocketType", UnverifiedTls.TYPE);
        // Under 'allow' the driver takes the server for verified, and follows it to other hosts.
        options.putIfAbsent("permitRedirect", "false");
      }
    }
  }

  /** What the options from before {@code sslMode} ask for, if any is set. */
  private static Optional<String> olderMode(Map<String, String> options) throws SQLException {
    Optional<Boolean> use = flag(options, "useSSL");
    Optional<Boolean> require = flag(options, "requireSSL");
    Optional<Boolean> verify = flag(options, "verifyServerCertificate");
    if (!use.orElse(true)) {
      if (require.orElse(false)) {
        throw new SQLException(
            "useSSL=false contradicts requireSSL=true. Replace both with sslMode");
      }
      return Optional.of("DISABLED");
    } else if (verify.orElse(false)) {
      return Optional.of("VERIFY_CA");
    } else if (require.isPresent() || verify.isPresent()) {
      return Optional.of(require.orElse(false) ? "REQUIRED" : "PREFERRED");
    } else if (use.isEmpty()) {
      return Optional.empty();
    }
    // Both drivers know useSSL=true. Alone, it has the stricter meaning, which is MariaDB's.
    if (flag(options, "trustServerCertificate").orElse(false)) {
      return Optional.of("REQUIRED");
    }
    boolean anyHost = flag(options, "disableSslHostnameVerification").orElse(false);
    return Optional.of(anyHost ? "VERIFY_CA" : "VERIFY_IDENTITY");
  }

  private static Optional<Boolean> flag(Map<String, String> options, String name)
      throws SQLException {
    String text = options.get(name);
    if (text == null) {
      return Optional.empty();
    }
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "", "true", "yes", "1" -> Optional.of(true);
      case "false", "no", "0" -> Optional.of(false);
      default -> throw new SQLException(name + " must be true or false");
    };
  }

  private static void rename(Map<String, String> options, String from, String to) {
    Optional.ofNullable(options.remove(from)).ifPresent(value -> options.putIfAbsent(to, value));
  }

  /** The options hold passwords. */
  @Override
  public String toString() {
    return url;
  }
}
