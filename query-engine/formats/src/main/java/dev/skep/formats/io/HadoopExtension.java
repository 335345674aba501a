package dev.skep.formats.io;

import dev.skep.formats.extension.Extension;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import javax.security.auth.Subject;

/**
 * The way to HDFS, S3 and Hadoop's other file systems. Loading Hadoop is slow, so it waits until a
 * location needs it. {@code settings} are Hadoop's, such as {@code fs.s3a.endpoint}, and override
 * the site files in {@code HADOOP_CONF_DIR}.
 */
public final class HadoopExtension {
  /** What the {@code skep-hadoop} extension implements. */
  public interface Provider {
    FileIo files(Map<String, String> settings);

    Optional<String> setting(Map<String, String> settings, String name);
  }

  /** Gives the Kerberos identity of the project's settings, which this module cannot see. */
  public interface Identity {
    Optional<Subject> kerberos();
  }

  /** Implemented by the extension too. */
  public interface Login {
    /** {@code nameRules} is Hadoop's {@code auth_to_local}, if it is set. */
    void use(Subject kerberos, Optional<String> nameRules);
  }

  private HadoopExtension() {}

  /** The result is shared, and needs no closing. */
  public static FileIo files(Map<String, String> settings) {
    ServiceLoader.load(Identity.class, Identity.class.getClassLoader())
        .findFirst()
        .flatMap(Identity::kerberos)
        .ifPresent(
            subject ->
                Extension.load("skep-hadoop", Login.class)
                    .use(subject, setting(settings, "hadoop.security.auth_to_local")));
    return load().files(settings);
  }

  /**
   * A setting that has no default in Hadoop. Loads Hadoop only to read site files, or to expand a
   * variable in the value.
   */
  public static Optional<String> setting(Map<String, String> settings, String name) {
    Optional<String> given = Optional.ofNullable(settings.get(name)).map(String::trim);
    boolean needsHadoop =
        given.map(value -> value.contains("${")).orElse(System.getenv("HADOOP_CONF_DIR") != null);
    return needsHadoop ? load().setting(settings, name) : given;
  }

  private static Provider load() {
    return Extension.load("skep-hadoop", Provider.class);
  }
}
