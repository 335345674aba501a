import dev.skep.cluster.client.ClusterClient;
import dev.skep.cluster.client.ClusterConnection;
import dev.skep.cluster.client.StatementMonitor;
import dev.skep.formats.extension.Extension;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * {@code ClusterShell hive|spark URL} sends each line of its input to that server as it is, in one
 * session, and prints the rows and then an empty line.
 */
public final class ClusterShell implements StatementMonitor {
  public static void main(String[] arguments) throws IOException {
    String extension = "skep-" + arguments[0];
    Thread.currentThread().setContextClassLoader(Extension.loader(extension));
    ClusterConnection session =
        Extension.load(extension, ClusterClient.class)
            .connect(
                new ClusterClient.Address(
                    arguments[1], Optional.empty(), Optional.empty(), Optional.empty()));
    // A session on Spark begins with its settings.
    session.set(Map.of());
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
    for (String sql = input.readLine(); sql != null; sql = input.readLine()) {
      session.execute(sql, row -> System.out.println(String.join("\t", row)), new ClusterShell());
      System.out.println();
    }
  }

  @Override
  public void onCancel(Runnable stop) {}

  @Override
  public void advanced(OptionalDouble fraction) {}

  @Override
  public boolean measured() {
    return false;
  }

  @Override
  public void record(Figure figure, long value) {}
}
