import dev.skep.cli.Console;
import dev.skep.cli.Skep;
import dev.skep.cli.Workspace;
import java.nio.file.Path;
import java.time.Clock;

/** Runs a pipeline inside your own JVM: {@code RunFromJava PROJECT PIPELINE DT}. */
public final class RunFromJava {
  private RunFromJava() {}

  public static void main(String[] arguments) {
    Console console = new Console(System.in, System.out, System.err, false);
    Workspace workspace =
        new Workspace(console, Path.of(arguments[0]), System.getenv(), Clock.systemUTC());
    System.exit(Skep.run(workspace, "run", arguments[1], "--dt", arguments[2], "--json"));
  }
}
