package dev.skep.store;

import javax.net.ssl.SSLSession;
import javax.net.ssl.TrustManager;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.HostAddress;
import org.mariadb.jdbc.client.tls.MariaDbX509TrustingManager;
import org.mariadb.jdbc.export.ExceptionFactory;
import org.mariadb.jdbc.plugin.tls.main.DefaultTlsSocketPlugin;

/**
 * Gives MariaDB's driver the {@code sslMode=PREFERRED} that it lacks: TLS if the server has it,
 * with any certificate. The driver's own {@code allow} refuses the self-signed certificate that
 * MySQL makes for itself. Only {@link MysqlAddress} selects it, and only for that mode.
 */
public final class UnverifiedTls extends DefaultTlsSocketPlugin {
  static final String TYPE = "SKEP_UNVERIFIED";

  @Override
  public String type() {
    return TYPE;
  }

  @Override
  public TrustManager[] getTrustManager(
      Configuration configuration, ExceptionFactory exceptions, HostAddress host) {
    return new TrustManager[] {new MariaDbX509TrustingManager()};
  }

  @Override
  public void verify(String host, SSLSession session, long serverThread) {}
}
