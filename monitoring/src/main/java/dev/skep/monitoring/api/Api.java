package dev.skep.monitoring.api;

import dev.skep.server.ServerContext;
import java.util.List;
import java.util.stream.Stream;

/** The REST API. openapi.yaml describes it. */
public final class Api implements AutoCloseable {
  public static final String ROOT = "/api/v1";

  private final StaleSurvey survey;
  private final List<Route> routes;

  public Api(ServerContext server) {
    survey = new StaleSurvey(server);
    PipelineLookup definitions = new PipelineLookup(server);
    routes =
        Stream.of(
                new OverviewApi(server, survey).routes(),
                new PipelineApi(server, definitions, survey).routes(),
                new RunApi(server).routes(),
                new AttemptApi(server).routes(),
                new TableApi(server).routes(),
                new RestoreApi(server, survey).routes(),
                new ActionApi(server, definitions, survey).routes())
            .flatMap(List::stream)
            .toList();
  }

  public List<Route> routes() {
    return routes;
  }

  @Override
  public void close() {
    survey.close();
  }
}
