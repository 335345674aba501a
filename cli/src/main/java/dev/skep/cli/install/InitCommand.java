package dev.skep.cli.install;

import dev.skep.cli.ExitStatus;
import dev.skep.cli.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Copies the sample project that comes with Skep. It never replaces a file. */
@Command(name = "init", description = "Create a sample project.")
public final class InitCommand implements Callable<Integer> {
  static final String SAMPLE_PIPELINE = "retail_daily";
  static final String SAMPLE_DT = "2021-02-21";

  private final Workspace workspace;

  @Parameters(
      paramLabel = "DIR",
      arity = "0..1",
      description = "Where. Default: the project folder.")
  private String folder = "";

  public InitCommand(Workspace workspace) {
    this.workspace = workspace;
  }

  @Override
  public Integer call() throws IOException {
    Path sample = Path.of(System.getProperty("skep.home"), "sample");
    Path project = workspace.folder().resolve(folder);
    try (Stream<Path> files = Files.walk(sample)) {
      for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
        create(project, sample.relativize(file).toString(), Files.readString(file));
      }
    }
    create(project, ".gitignore", "/.skep/\n/warehouse*/\n");
    workspace.tell("\nTry it:");
    if (!folder.isEmpty()) {
      workspace.tell("  cd " + folder);
    }
    workspace.tell("  skep run " + SAMPLE_PIPELINE + " --dt " + SAMPLE_DT);
    workspace.tell("  skep sql -e 'SELECT * FROM ads.country_week'");
    return ExitStatus.DONE;
  }

  private void create(Path project, String name, String text) throws IOException {
    Path file = project.resolve(name);
    if (Files.exists(file)) {
      workspace.tell("kept    " + name);
    } else {
      Files.createDirectories(file.getParent());
      Files.writeString(file, text);
      workspace.tell("created " + name);
    }
  }
}
