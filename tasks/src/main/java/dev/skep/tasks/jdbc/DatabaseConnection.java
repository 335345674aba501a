package dev.skep.tasks.jdbc;

import dev.skep.yaml.Default;
import dev.skep.yaml.Doc;
import dev.skep.yaml.InvalidValueException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** An entry of {@code connections} for a database. */
@Doc("A database.")
public record DatabaseConnection(
    @Doc("A JDBC URL, such as `jdbc:postgresql://host/shop`.") String url,
    @Doc("Who logs in.") Optional<String> user,
    @Doc("Write it as `${env:NAME}` or `${file:PATH}`.") Optional<String> password,
    @Doc("The jars of a driver that Skep lacks.") List<String> jars,
    @Doc("The driver's class, if its jar does not announce it.") Optional<String> driver,
    @Doc("The driver's own properties.") Map<String, String> properties,
    @Doc("How long to wait for the login.") @Default("60s") Duration timeout) {
  public DatabaseConnection {
    if (!url.startsWith("jdbc:")) {
      throw new InvalidValueException(
          "url", "A database's url starts with jdbc:, as in jdbc:mariadb://host/shop.");
    }
  }

  @Override
  public String toString() {
    return "DatabaseConnection";
  }
}
