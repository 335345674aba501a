import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Runs a HiveQL script on local Spark, with Hive's semantics, and prints the rows of its queries.
 */
public final class SparkScript {
  private SparkScript() {}

  public static void main(String[] arguments) throws IOException {
    int cores = Runtime.getRuntime().availableProcessors();
    SparkSession spark =
        SparkSession.builder()
            .master("local[" + cores + "]")
            .config("spark.sql.shuffle.partitions", 2L * cores)
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.ui.enabled", false)
            .config("spark.sql.session.timeZone", "UTC")
            .config("spark.sql.ansi.enabled", false)
            .config("spark.sql.storeAssignmentPolicy", "LEGACY")
            .config("spark.sql.legacy.createHiveTableByDefault", true)
            .config("spark.sql.sources.partitionOverwriteMode", "dynamic")
            .config("spark.hadoop.hive.exec.dynamic.partition.mode", "nonstrict")
            .enableHiveSupport()
            .getOrCreate();
    for (String statement : Files.readString(Path.of(arguments[0])).strip().split(";(\n|$)")) {
      for (Row row : spark.sql(statement).collectAsList()) {
        if (statement.strip().startsWith("SELECT")) {
          System.out.println(row.mkString("\t"));
        }
      }
    }
    spark.stop();
  }
}
