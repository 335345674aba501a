import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Objects;
import java.util.StringJoiner;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Runs each line of its input on local Spark with Comet, and prints the rows and then an empty
 * line.
 */
public final class CometShell {
  private CometShell() {}

  public static void main(String[] arguments) throws IOException {
    int cores = Runtime.getRuntime().availableProcessors();
    SparkSession spark =
        SparkSession.builder()
            .master("local[" + cores + "]")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.ui.enabled", false)
            .config("spark.log.level", "WARN")
            .config("spark.sql.ansi.enabled", false)
            .config("spark.sql.shuffle.partitions", cores)
            // On one machine, a job with a task for each folder lists them more slowly than a loop.
            .config("spark.sql.sources.parallelPartitionDiscovery.threshold", Integer.MAX_VALUE)
            // The default of 4 MB would make a task of every 32 small files.
            .config("spark.sql.files.openCostInBytes", 64 * 1024)
            .config("spark.plugins", "org.apache.spark.CometPlugin")
            .config(
                "spark.shuffle.manager",
                "org.apache.spark.sql.comet.execution.shuffle.CometShuffleManager")
            .config("spark.memory.offHeap.enabled", true)
            .config("spark.memory.offHeap.size", "4g")
            // Comet cannot read ORC. This lets it take over the rows from Spark's own scan.
            .config("spark.comet.sparkToColumnar.enabled", true)
            .config("spark.comet.sparkToColumnar.supportedOperatorList", "FileSourceScan")
            .getOrCreate();
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
    try {
      for (String sql = input.readLine(); sql != null; sql = input.readLine()) {
        for (Row row : spark.sql(sql).collectAsList()) {
          StringJoiner line = new StringJoiner("\t");
          for (int i = 0; i < row.size(); i++) {
            line.add(Objects.toString(row.get(i), "NULL").replace('\n', ' '));
          }
          System.out.println(line);
        }
        System.out.println();
      }
    } finally {
      spark.stop();
    }
  }
}
