package dev.skep.cli;

import dev.skep.hiveql.parser.SqlParser;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code skep} command. */
public final class Skep {
  private Skep() {}

  public static void main(String[] arguments) {
    if (Subcommand.neededFor(List.of(arguments)).stream().allMatch(Subcommand::parsesHiveQl)) {
      SqlParser.loadInBackground();
    }
    PrintStream out =
        new PrintStream(
            new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), 1 << 16),
            false,
            StandardCharsets.UTF_8);
    // The launcher tells, since Java 17 and 25 disagree on what System.console() means.
    Console console = new Console(System.in, out, System.err, Boolean.getBoolean("skep.terminal"));
    Path folder = Path.of("").toAbsolutePath();
    System.exit(run(new Workspace(console, folder, System.getenv(), Clock.systemUTC()), arguments));
  }

  /** Runs one command, closes the workspace and returns the exit status. */
  public static int run(Workspace workspace, String... arguments) {
    try (workspace) {
      try {
        return commandLine(workspace, Subcommand.neededFor(List.of(arguments))).execute(arguments);
      } catch (RuntimeException | VirtualMachineError | LinkageError e) {
        return workspace.report(e);
      }
    }
  }

  static CommandLine commandLine(Workspace workspace, List<Subcommand> subcommands) {
    CommandSpec top = CommandSpec.create().name("skep").versionProvider(new Version());
    top.usageMessage().description("Daily HiveQL pipelines, declared in YAML.");
    top.addOption(
        OptionSpec.builder("-h", "--help")
            .usageHelp(true)
            .scopeType(ScopeType.INHERIT)
            .description("Show this help.")
            .build());
    top.addOption(
        OptionSpec.builder("--version").versionHelp(true).description("Show the version.").build());
    CommandLine line = new CommandLine(top).addMixin("workspace", workspace);
    subcommands.forEach(command -> line.addSubcommand(command.word(), command.create(workspace)));
    return line.setOut(new PrintWriter(workspace.console().out(), true, StandardCharsets.UTF_8))
        .setErr(new PrintWriter(workspace.console().err(), true, StandardCharsets.UTF_8))
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExpandAtFiles(false)
        .setParameterExceptionHandler((e, arguments) -> explain(e))
        .setExecutionExceptionHandler((e, command, parsed) -> workspace.report(e));
  }

  private static int explain(ParameterException mistake) {
    CommandLine command = mistake.getCommandLine();
    command.getErr().println("error: " + mistake.getMessage());
    if (command.getParent() == null) {
      if (!UnmatchedArgumentException.printSuggestions(mistake, command.getErr())) {
        command.usage(command.getErr());
      }
    } else {
      UnmatchedArgumentException.printSuggestions(mistake, command.getErr());
      command.getErr().println("See " + command.getCommandSpec().qualifiedName() + " --help.");
    }
    return ExitStatus.WRONG;
  }

  private static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() throws IOException {
      try (InputStream text = Objects.requireNonNull(Skep.class.getResourceAsStream("version"))) {
        return new String[] {
          "Skep " + new String(text.readAllBytes(), StandardCharsets.UTF_8).strip()
        };
      }
    }
  }
}
