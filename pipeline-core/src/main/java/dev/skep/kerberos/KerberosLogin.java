package dev.skep.kerberos;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.security.PrivilegedActionException;
import java.security.PrivilegedExceptionAction;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.Timer;
import java.util.TimerTask;
import javax.security.auth.Subject;
import javax.security.auth.kerberos.KerberosPrincipal;
import javax.security.auth.kerberos.KerberosTicket;
import javax.security.auth.login.AppConfigurationEntry;
import javax.security.auth.login.Configuration;
import javax.security.auth.login.LoginContext;
import javax.security.auth.login.LoginException;
import org.jspecify.annotations.Nullable;

/**
 * A Kerberos identity, from a keytab or a ticket cache. It logs in at its first use, and again
 * before each ticket ends. Java and Hadoop keep their Kerberos state for the whole process, so a
 * process has one login.
 */
public final class KerberosLogin {
  /** The share of a ticket's life after which it is replaced, as in Hadoop. */
  private static final double RENEWAL_SHARE = 0.8;

  private static final Duration CHECK_INTERVAL = Duration.ofSeconds(30);

  private static volatile @Nullable KerberosLogin current;

  /**
   * Where the tickets come from.
   *
   * @param cache used if there is no keytab. By default, the one that kinit fills
   * @param config a krb5.conf in place of the system's
   */
  public record Credentials(
      Optional<String> principal,
      Optional<Path> keytab,
      Optional<Path> cache,
      Optional<Path> config) {}

  private final Credentials credentials;
  private final Clock clock;

  /** Always the same, since Hadoop keeps it. Only its tickets are exchanged. */
  private final Subject subject = new Subject();

  private Instant renewal = Instant.MIN;
  private Instant end = Instant.MIN;

  public KerberosLogin(Credentials credentials, Clock clock) {
    this.credentials = credentials;
    this.clock = clock;
  }

  /** Makes these the credentials of the process. Nothing is read until a server needs them. */
  public static synchronized KerberosLogin use(Credentials credentials) {
    KerberosLogin login = current;
    if (login == null || !login.credentials.equals(credentials)) {
      login = new KerberosLogin(credentials, Clock.systemUTC());
      current = login;
    }
    return login;
  }

  /** Empty unless the settings have {@code kerberos}. */
  public static Optional<KerberosLogin> current() {
    return Optional.ofNullable(current);
  }

  /** The identity with a valid ticket. Throws {@link UncheckedIOException} if there is none. */
  public synchronized Subject subject() {
    if (!clock.instant().isBefore(renewal)) {
      boolean first = renewal.equals(Instant.MIN);
      try {
        logIn();
      } catch (LoginException e) {
        if (!clock.instant().isBefore(end)) {
          throw failure(e);
        }
        // The old ticket still serves, and the next check tries again.
        renewal = Collections.min(List.of(end, clock.instant().plus(CHECK_INTERVAL)));
      }
      if (first) {
        keepRenewed();
      }
    }
    return subject;
  }

  /** The principal's first part, such as {@code etl}. */
  public String user() {
    return subject()
        .getPrincipals(KerberosPrincipal.class)
        .iterator()
        .next()
        .getName()
        .split("[/@]", 2)[0];
  }

  /** Opens a connection under this identity. {@code failure} is what the work may throw. */
  public <T, E extends Exception> T authenticate(
      Class<E> failure, PrivilegedExceptionAction<T> work) throws E {
    try {
      return Subject.doAs(subject(), work);
    } catch (PrivilegedActionException e) {
      throw failure.cast(e.getCause());
    }
  }

  private void logIn() throws LoginException {
    credentials
        .config()
        .ifPresent(file -> System.setProperty("java.security.krb5.conf", file.toString()));
    Map<String, String> options =
        new HashMap<>(Map.of("doNotPrompt", "true", "refreshKrb5Config", "true"));
    credentials.principal().ifPresent(name -> options.put("principal", name));
    if (credentials.keytab().isPresent()) {
      options.putAll(Map.of("useKeyTab", "true", "keyTab", credentials.keytab().get().toString()));
    } else {
      options.putAll(Map.of("useTicketCache", "true", "renewTGT", "true"));
      credentials.cache().ifPresent(file -> options.put("ticketCache", file.toString()));
    }
    var module =
        new AppConfigurationEntry(
            "com.sun.security.auth.module.Krb5LoginModule",
            AppConfigurationEntry.LoginModuleControlFlag.REQUIRED,
            options);
    Subject fresh = new Subject();
    new LoginContext(
            "skep",
            fresh,
            null,
            new Configuration() {
              @Override
              public AppConfigurationEntry[] getAppConfigurationEntry(String name) {
                return new AppConfigurationEntry[] {module};
              }
            })
        .login();
    Set<Object> tickets = subject.getPrivateCredentials();
    synchronized (tickets) {
      tickets.clear();
      tickets.addAll(fresh.getPrivateCredentials());
    }
    subject.getPrincipals().addAll(fresh.getPrincipals());
    KerberosTicket ticket = fresh.getPrivateCredentials(KerberosTicket.class).iterator().next();
    Instant now = clock.instant();
    Duration left = Duration.between(Instant.now(), ticket.getEndTime().toInstant());
    end = now.plus(left);
    renewal = now.plusMillis((long) (left.toMillis() * RENEWAL_SHARE));
  }

  /** Hadoop opens connections on its own, at any time, with whatever ticket is there. */
  private void keepRenewed() {
    new Timer("skep-kerberos", true)
        .schedule(
            new TimerTask() {
              @Override
              public void run() {
                try {
                  subject();
                } catch (UncheckedIOException ignored) {
                  // The next use of a server reports it.
                }
              }
            },
            CHECK_INTERVAL.toMillis(),
            CHECK_INTERVAL.toMillis());
  }

  private UncheckedIOException failure(LoginException e) {
    String advice =
        credentials
            .keytab()
            .map(
                file ->
                    "Check that "
                        + file
                        + " can be read, and has a current key for "
                        + credentials.principal().orElse("the principal")
                        + ".")
            .orElse("Run kinit, or give 'kerberos' a keytab.");
    // Java reports missing credentials as a password or a name that it could not ask for.
    String cause =
        String.valueOf(e.getMessage()).startsWith("Unable to obtain")
            ? "there is no valid key or ticket"
            : String.valueOf(e.getMessage()).strip();
    return new UncheckedIOException(
        new IOException("Cannot log in to Kerberos: " + cause + ". " + advice, e));
  }
}
