package dev.skep.monitoring;

import dev.skep.yaml.InvalidValueException;
import java.net.URI;
import java.net.URISyntaxException;

/** Reads the URLs in the settings. */
public final class WebAddress {
  private WebAddress() {}

  /** The refusal does not repeat the text, which may hold a key. */
  public static URI parse(String key, String text) {
    InvalidValueException refusal =
        new InvalidValueException(
            key, "'" + key + "' must be a URL that starts with https:// or http://.");
    try {
      URI address = new URI(text.strip());
      if (address.getHost() == null || !String.valueOf(address.getScheme()).matches("https?")) {
        throw refusal;
      }
      return address;
    } catch (URISyntaxException e) {
      throw refusal;
    }
  }
}
