package dev.skep.embedded.files;

import dev.skep.formats.io.HadoopExtension;
import dev.skep.kerberos.KerberosLogin;
import java.util.Optional;
import javax.security.auth.Subject;

/** Hands the process's Kerberos login to Hadoop's clients. */
public final class KerberosIdentity implements HadoopExtension.Identity {
  @Override
  public Optional<Subject> kerberos() {
    return KerberosLogin.current().map(KerberosLogin::subject);
  }
}
