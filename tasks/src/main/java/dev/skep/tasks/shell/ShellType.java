package dev.skep.tasks.shell;

import dev.skep.task.Footprint;
import dev.skep.task.Scope;
import dev.skep.task.Task;
import dev.skep.task.TaskContext;
import dev.skep.task.TaskType;
import dev.skep.yaml.Doc;
import dev.skep.yaml.InvalidValueException;
import dev.skep.yaml.Shorthand;
import dev.skep.yaml.Template;

/** The {@code shell} task. */
public final class ShellType implements TaskType {
  @Override
  public String key() {
    return "shell";
  }

  @Override
  public Class<? extends Task> declaration() {
    return Shell.class;
  }

  @Doc(
      "Runs a command with `bash -e -o pipefail` in the project folder. `dt` and the parameters are its environment variables.")
  record Shell(@Doc("The command. Placeholders are left to the shell.") @Shorthand Template command)
      implements Task {
    Shell {
      if (command.text().lines().allMatch(line -> line.isBlank() || line.strip().startsWith("#"))) {
        throw new InvalidValueException("There is no command here. Write one, or remove the task.");
      }
    }

    @Override
    public Footprint footprint(Scope scope) {
      return Footprint.builder().nature(Footprint.Nature.OPAQUE).build();
    }

    @Override
    public void run(TaskContext context) {
      if (!context.rehearsing()) {
        new ShellProcess(context).run(command);
      }
    }
  }
}
