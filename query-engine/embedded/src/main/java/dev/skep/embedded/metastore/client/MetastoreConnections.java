package dev.skep.embedded.metastore.client;

import dev.skep.kerberos.KerberosLogin;
import dev.skep.metastore.MetastoreSettings;
import io.trino.hive.thrift.metastore.ThriftHiveMetastore.Client;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.URI;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;
import javax.security.sasl.Sasl;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TConfiguration;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TProtocolException;
import org.apache.thrift.transport.TSaslClientTransport;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.TTransport;
import org.apache.thrift.transport.TTransportException;
import org.jspecify.annotations.Nullable;

/**
 * A pool of connections to one metastore, for any number of threads. A failure is thrown as {@link
 * UncheckedIOException}, whose cause's cause is the metastore's own exception.
 */
final class MetastoreConnections implements AutoCloseable {
  private static final int CONNECT_MILLIS = 10_000;

  /** As long as Hive's own client waits. */
  private static final int ANSWER_MILLIS = 600_000;

  @FunctionalInterface
  interface Call<T> {
    @Nullable T on(Client client) throws TException;
  }

  private final MetastoreSettings settings;
  private final Deque<Client> idle = new ConcurrentLinkedDeque<>();

  MetastoreConnections(MetastoreSettings settings) {
    this.settings = settings;
  }

  /** Asks again on a new connection if the first one is lost, as an idle one may be. */
  <T> T read(String what, Call<T> call) {
    try {
      try {
        return Objects.requireNonNull(once(call));
      } catch (TTransportException lost) {
        close();
        return Objects.requireNonNull(once(call));
      }
    } catch (TException e) {
      throw failure("read " + what, e);
    }
  }

  /** Never repeated, because a change whose answer was lost may have been made. */
  void write(String what, Call<?> call) {
    try {
      once(call);
    } catch (TException e) {
      throw failure(what, e);
    }
  }

  private <T> @Nullable T once(Call<T> call) throws TException {
    Client client = idle.pollFirst();
    client = client == null ? connect() : client;
    boolean usable = false;
    try {
      T result = call.on(client);
      usable = true;
      return result;
    } catch (TException e) {
      usable =
          !(e instanceof TTransportException
              || e instanceof TProtocolException
              || e instanceof TApplicationException);
      throw e;
    } finally {
      if (usable) {
        idle.addFirst(client);
      } else {
        client.getInputProtocol().getTransport().close();
      }
    }
  }

  private Client connect() {
    List<String> failures = new ArrayList<>();
    for (URI server : settings.servers()) {
      try {
        return connect(server);
      } catch (TException e) {
        failures.add(server + " (" + reason(e) + ")");
      }
    }
    throw new UncheckedIOException(
        new IOException(
            "Cannot connect to the metastore at "
                + String.join(" or ", failures)
                + ". Check 'catalog' and 'kerberos' in the settings."));
  }

  private Client connect(URI server) throws TException {
    TConfiguration limits = TConfiguration.custom().setMaxMessageSize(Integer.MAX_VALUE).build();
    TSocket socket =
        new TSocket(limits, server.getHost(), server.getPort(), CONNECT_MILLIS, CONNECT_MILLIS);
    try {
      Client client;
      if (settings.kerberos().isPresent()) {
        client =
            settings
                .kerberos()
                .get()
                .authenticate(TException.class, () -> open(secured(socket, server)));
      } else {
        client = open(socket);
        // The metastore then creates folders as this user.
        client.setUgi(user(), List.of());
      }
      socket.setSocketTimeout(ANSWER_MILLIS);
      return client;
    } catch (TException e) {
      socket.close();
      throw e;
    }
  }

  private static Client open(TTransport transport) throws TException {
    transport.open();
    return new Client(new TBinaryProtocol(transport));
  }

  /** Offers each level of protection, so that the server's hadoop.rpc.protection decides. */
  private TTransport secured(TSocket socket, URI server) throws TException {
    String[] principal = settings.principal().split("[/@]");
    try {
      String host =
          principal[1].equals("_HOST")
              ? InetAddress.getByName(server.getHost())
                  .getCanonicalHostName()
                  .toLowerCase(Locale.ROOT)
              : principal[1];
      return new TSaslClientTransport(
          "GSSAPI",
          null,
          principal[0],
          host,
          Map.of(Sasl.QOP, "auth-conf,auth-int,auth", Sasl.SERVER_AUTH, "true"),
          null,
          socket);
    } catch (IOException e) {
      throw new TTransportException(e);
    }
  }

  /** The owner of what Skep creates. */
  String user() {
    return settings
        .kerberos()
        .map(KerberosLogin::user)
        .orElseGet(
            () ->
                System.getenv().getOrDefault("HADOOP_USER_NAME", System.getProperty("user.name")));
  }

  private static UncheckedIOException failure(String what, TException e) {
    String outcome =
        e instanceof TTransportException ? "did not answer when asked to " : "could not ";
    return new UncheckedIOException(
        new IOException("The metastore " + outcome + what + ": " + reason(e), e));
  }

  private static String reason(TException e) {
    Throwable cause = e.getCause() instanceof IOException inner ? inner : e;
    return Objects.requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName())
        .lines()
        .findFirst()
        .orElse("");
  }

  /** Closes the idle connections. */
  @Override
  public void close() {
    for (Client client = idle.poll(); client != null; client = idle.poll()) {
      client.getInputProtocol().getTransport().close();
    }
  }
}
