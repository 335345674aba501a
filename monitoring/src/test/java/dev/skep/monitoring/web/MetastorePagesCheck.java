package dev.skep.monitoring.web;

import static dev.skep.testkit.ProjectFolder.DAY;
import static dev.skep.testkit.ProjectFolder.NEXT_DAY;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.AriaRole;
import dev.skep.embedded.metastore.client.MetastoreClient;
import dev.skep.embedded.metastore.client.MetastoreObject;
import dev.skep.embedded.metastore.client.ObjectName;
import dev.skep.hiveql.TableName;
import dev.skep.metastore.MetastoreSettings;
import dev.skep.monitoring.Served;
import dev.skep.servers.MetastoreServer;
import dev.skep.testkit.TestProject;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The dashboard and the calls behind it, with a real metastore as the catalog. It runs only by
 * name: see docs/metastore.md.
 */
@Tag("server")
class MetastorePagesCheck extends BrowserTest {
  @Test
  void pagesShowAndRestoreTheMetastoresTables(@TempDir Path folder, @TempDir Path elsewhere)
      throws Exception {
    try (MetastoreServer metastore = new MetastoreServer()) {
      String settings = "catalog: {type: hive, url: '" + metastore.url() + "'}";
      TestProject other = new TestProject(elsewhere).write("config/skep.yaml", settings);
      other.sql(
          """
          CREATE TABLE src (n INT) PARTITIONED BY (dt STRING);
          INSERT INTO src VALUES (1, '%1$s'), (2, '%1$s'), (30, '%2$s');
          CREATE TABLE iceberg (n INT)"""
              .formatted(DAY, NEXT_DAY));
      markAsIceberg(metastore, "iceberg");
      TestProject project =
          new TestProject(folder)
              .write("config/skep.yaml", settings)
              .task("aggregate: {from: src, into: dws.total, measures: {total: sum(n)}}");
      try (Served server = new Served(project)) {
        long run = server.start("p", DAY);
        assertThat(server.outcome(run)).isEqualTo("succeeded");

        assertThat(server.get("/tables").get("items").findValuesAsText("name"))
            .containsExactly("default.iceberg", "default.src", "dws.total");
        assertThat(server.get("/tables").at("/items/0/refusal").asText()).contains("ICEBERG");
        HttpResponse<String> refused =
            Served.send(server.request("/api/v1/tables/default.iceberg/rows"));
        assertThat(refused.body()).contains("ICEBERG");
        assertThat(refused.statusCode()).isEqualTo(400);
        assertThat(server.get("/tables/dws.total").get("restorable").asBoolean()).isTrue();
        JsonNode partitions = server.get("/tables/default.src/partitions").get("items");
        assertThat(partitions.findValuesAsText("bytes")).containsExactlyInAnyOrder("4", "3");
        assertThat(partitions.findValuesAsText("files")).containsExactly("1", "1");
        assertThat(server.get("/tables/dws.total/partitions").at("/items/0/written_by").asText())
            .isEqualTo("" + run);
        assertThat(server.get("/tables/dws.total/rows").at("/rows/0/0").asText()).isEqualTo("3");
        assertThat(server.get("/tables/dws.total/lineage").get("columns").findValuesAsText("from"))
            .contains("default.src.n");
        JsonNode attempt = server.get("/attempts/1");
        assertThat(attempt.get("reads").toString()).contains("default.src");
        assertThat(attempt.get("writes").toString()).contains("dws.total");
        server.get("/overview");
        server.get("/runs/" + run + "/advice");

        browse(server);

        other.sql("INSERT INTO src VALUES (4, '" + DAY + "')");
        long rerun = server.post("/pipelines/p/refresh", "").at("/runs/0/id").asLong();
        assertThat(server.outcome(rerun)).isEqualTo("succeeded");
        assertThat(other.rows("SELECT total FROM dws.total")).containsExactly("7");

        server.post("/runs/" + rerun + "/restore", "");
        assertThat(other.rows("SELECT total FROM dws.total")).containsExactly("3");
        server.post("/tables/dws.total/restore", "{\"dt\": \"" + DAY + "\"}");
        assertThat(other.rows("SELECT total FROM dws.total")).containsExactly("7");
      }
    }
  }

  private void browse(Served server) {
    logIn(server);
    open("tables");
    PlaywrightAssertions.assertThat(page.locator("main")).containsText("is in the ICEBERG format");
    named(AriaRole.LINK, "default.src").click();
    PlaywrightAssertions.assertThat(page.locator("main")).containsText(NEXT_DAY);
    look("metastore-table");
    session.close();
  }

  private static void markAsIceberg(MetastoreServer metastore, String name) {
    try (MetastoreClient client =
        new MetastoreClient(
            new MetastoreSettings(
                List.of(URI.create(metastore.url())),
                Optional.empty(),
                "",
                Duration.ZERO,
                false))) {
      MetastoreObject table = client.get(ObjectName.of(TableName.parse(name))).orElseThrow();
      table.parameters().put("table_type", "ICEBERG");
      client.alter(table.name(), List.of(table));
    }
  }
}
