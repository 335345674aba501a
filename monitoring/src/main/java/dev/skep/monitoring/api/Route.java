package dev.skep.monitoring.api;

import io.javalin.http.HandlerType;
import java.util.function.Function;

/** One operation of the API. Its answer is sent as JSON. */
public record Route(HandlerType method, String path, Function<Request, Object> answer) {
  static Route get(String path, Function<Request, Object> answer) {
    return new Route(HandlerType.GET, path, answer);
  }

  static Route post(String path, Function<Request, Object> answer) {
    return new Route(HandlerType.POST, path, answer);
  }
}
