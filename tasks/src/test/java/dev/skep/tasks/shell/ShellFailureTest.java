package dev.skep.tasks.shell;

import static dev.skep.tasks.TaskProject.DAY;

import dev.skep.tasks.TaskProject;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShellFailureTest {
  @Test
  void aFailureInAPipeOrASubstitutionFailsTheTask(@TempDir Path folder) {
    TaskProject project = new TaskProject(folder);
    project.runTask(DAY, "shell: (echo half; exit 7) | cat").failed("status 7");
    project.runTask(DAY, "shell: rows=$(false; echo none)").failed("status 1");
    project.runTask(DAY, "shell: set +o pipefail; false | cat").succeeded();
  }
}
