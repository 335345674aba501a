package dev.skep.tasks.export;

import dev.skep.formats.SourceFormat;
import dev.skep.formats.encode.Encoder;
import dev.skep.formats.writer.EncodeOptions;
import dev.skep.task.CheckResult;
import dev.skep.task.TaskContext;
import dev.skep.task.TaskFailure;
import dev.skep.tasks.source.Location;
import dev.skep.tasks.source.TaskMonitor;
import dev.skep.tasks.source.Upload;
import dev.skep.yaml.Template;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** One attempt at an {@link Export} to a file. */
record FileExport(Export task, Template to, TaskContext context) {
  /** Two empty workbooks can differ by these bytes, since each holds the time of its writing. */
  private static final int WORKBOOK_SLACK = 8;

  void run() throws IOException {
    Location location = Location.of(to, task.connection(), context);
    if (!location.isWritable()) {
      throw to.error(
          "Name one file, as out/${dt}.csv, here or on sftp, ftp, ftps, hdfs or s3a. Skep does not export to a folder, an archive or the web.");
    }
    location.localFile().ifPresent(file -> context.requireWritable(file, to.position()));
    EncodeOptions options = task.output().options(to, location.toString(), context);
    TableFit.require(
        location.place("the file " + context.mask(location.toString())), options, to, context);
    boolean packed = options.format() == SourceFormat.PARQUET;
    Unloaded result =
        Unloaded.of(task.selection().query(context, true), packed, context).orElse(null);
    if (result == null) {
      return;
    }
    TaskMonitor monitor = new TaskMonitor(context);
    Encoder encoder = new Encoder(location.toString(), options, context.memoryLimit(), monitor);
    Path file = encoder.encode(result.parquet(), result.columns());
    reportEscaped(encoder.escapedCells());
    long bytes = Files.size(file);
    long slack = options.format() == SourceFormat.XLSX ? WORKBOOK_SLACK : 0;
    Upload upload = new Upload(location, monitor);
    context.afterChecks(
        () -> {
          upload.publish(file, old -> refuseEmptying(result, old > bytes + slack, location));
          context.exported(result.rows(), bytes, 1);
          context.log("Wrote " + result.rows() + " rows to " + location);
        });
  }

  private void reportEscaped(long cells) {
    if (cells > 0) {
      String account =
          "Escaped %d cell%s that a spreadsheet would run as a formula. For the exact text, set 'escape_formulas: false'."
              .formatted(cells, cells == 1 ? "" : "s");
      context.warn(account);
      context.checked(new CheckResult("escape_formulas", CheckResult.Outcome.PASSED, account));
    }
  }

  /** If the old file is larger than the new, empty one, the old file holds rows. */
  private void refuseEmptying(Unloaded result, boolean oldIsLarger, Location location) {
    if (result.rows() == 0 && oldIsLarger && !task.allowEmpty()) {
      throw TaskFailure.data(
          "%s: The result is empty, and would replace the rows in %s. If that is meant, set 'allow_empty: true'."
              .formatted(to.position(), location));
    }
  }
}
