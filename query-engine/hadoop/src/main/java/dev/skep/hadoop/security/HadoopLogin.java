package dev.skep.hadoop.security;

import dev.skep.formats.io.HadoopExtension;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import javax.security.auth.Subject;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/**
 * Makes a Kerberos identity Hadoop's user. Hadoop leaves the renewal of its tickets to the caller.
 */
public final class HadoopLogin implements HadoopExtension.Login {
  private static @Nullable Subject used;

  @Override
  public void use(Subject kerberos, Optional<String> nameRules) {
    synchronized (HadoopLogin.class) {
      if (kerberos.equals(used)) {
        return;
      }
      Thread thread = Thread.currentThread();
      ClassLoader before = thread.getContextClassLoader();
      // Java's login finds Hadoop's module through the thread's class loader.
      thread.setContextClassLoader(getClass().getClassLoader());
      try {
        Configuration configuration = new Configuration();
        configuration.set("hadoop.security.authentication", "kerberos");
        nameRules.ifPresent(rules -> configuration.set("hadoop.security.auth_to_local", rules));
        UserGroupInformation.setConfiguration(configuration);
        UserGroupInformation.loginUserFromSubject(kerberos);
        used = kerberos;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      } finally {
        thread.setContextClassLoader(before);
      }
    }
  }
}
