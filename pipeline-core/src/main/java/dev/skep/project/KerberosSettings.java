package dev.skep.project;

import dev.skep.kerberos.KerberosLogin;
import dev.skep.yaml.Doc;
import dev.skep.yaml.Template;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The key {@code kerberos} of the settings. */
public record KerberosSettings(
    @Doc("Who Skep logs in as. Default: the ticket cache's principal.")
        Optional<Template> principal,
    @Doc("A keytab with that principal's key. Without one, the ticket cache is used.")
        Optional<Template> keytab,
    @Doc("The ticket cache's file. Default: the one that kinit fills.") Optional<Template> cache,
    @Doc("The krb5.conf. Default: KRB5_CONFIG, or else the system's.") Optional<Template> config) {

  KerberosLogin.Credentials resolve(
      Function<Template, String> fill, Path project, Map<String, String> environment) {
    if (keytab.isPresent() && principal.isEmpty()) {
      throw keytab.get().error("A keytab needs a 'principal' beside it.");
    } else if (keytab.isPresent() && cache.isPresent()) {
      throw cache.get().error("Give 'keytab' or 'cache', not both.");
    }
    return new KerberosLogin.Credentials(
        principal.map(fill),
        keytab.map(fill).map(project::resolve),
        cache.map(fill).map(project::resolve),
        config
            .map(fill)
            .or(() -> Optional.ofNullable(environment.get("KRB5_CONFIG")))
            .map(project::resolve));
  }
}
