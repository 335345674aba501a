package dev.skep.tasks.airflow;

import dev.skep.yaml.Doc;
import dev.skep.yaml.InvalidValueException;
import java.util.Optional;

/** An entry of {@code connections} that names an Airflow 3 server. */
public record AirflowConnection(
    @Doc("The address of its API server.") String url,
    Optional<String> user,
    Optional<String> password,
    @Doc("A bearer token, in place of user and password.") Optional<String> token) {
  public AirflowConnection {
    if (!url.matches("https?://[^\\s@?#]+")) {
      throw new InvalidValueException(
          "url", "Airflow's url is its web address, as http://host:8080.");
    }
    if (token.isPresent() == (user.isPresent() && password.isPresent())) {
      throw new InvalidValueException("Give either 'user' and 'password', or a 'token'.");
    }
    url = url.replaceFirst("(/api/v2)?/*$", "");
  }

  @Override
  public String toString() {
    return url;
  }
}
