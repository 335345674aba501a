package dev.skep.hadoop;

import static org.apache.hadoop.fs.CommonPathCapabilities.ABORTABLE_STREAM;

import dev.skep.formats.io.FileEntry;
import dev.skep.formats.io.FileIo;
import dev.skep.formats.io.HadoopExtension;
import dev.skep.hadoop.s3.S3Objects;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.EtagSource;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.s3a.S3AFileSystem;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.apache.hadoop.util.functional.FutureIO;
import org.jspecify.annotations.Nullable;

/** Hadoop's clients, one for each file system and set of settings, kept until the process ends. */
final class HadoopFileIo implements FileIo {
  /** Hadoop's own defaults wait a quarter of an hour for a host that does not answer. */
  private static final Map<String, String> DEFAULTS =
      Map.of(
          "ipc.client.connect.max.retries", "2",
          "ipc.client.connect.max.retries.on.timeouts", "2",
          "ipc.client.rpc-timeout.ms", "120000",
          // AWS's client also retries, with its own backoff, within each of these attempts.
          "fs.s3a.retry.limit", "2",
          // The default chain ends at the cloud's metadata address, which the user never named.
          "fs.s3a.aws.credentials.provider",
              "org.apache.hadoop.fs.s3a.TemporaryAWSCredentialsProvider,"
                  + "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider,"
                  + "software.amazon.awssdk.auth.credentials.EnvironmentVariableCredentialsProvider");

  private static final Map<Map<String, String>, HadoopFileIo> BY_SETTINGS =
      new ConcurrentHashMap<>();

  private final Configuration configuration = new Configuration();
  private final Map<String, FileSystem> clients = new HashMap<>();

  /** The service that the extension offers. */
  public static final class Service implements HadoopExtension.Provider {
    @Override
    public HadoopFileIo files(Map<String, String> settings) {
      return BY_SETTINGS.computeIfAbsent(Map.copyOf(settings), HadoopFileIo::new);
    }

    @Override
    public Optional<String> setting(Map<String, String> settings, String name) {
      return Optional.ofNullable(files(settings).configuration.getTrimmed(name));
    }
  }

  @FunctionalInterface
  private interface Call<T> {
    T on(FileSystem files, Path path) throws IOException;
  }

  private HadoopFileIo(Map<String, String> settings) {
    configuration.setClassLoader(getClass().getClassLoader());
    Configuration defaults = new Configuration(false);
    DEFAULTS.forEach(defaults::set);
    configuration.addResource(defaults);
    String folder = System.getenv("HADOOP_CONF_DIR");
    if (folder != null) {
      for (String site : List.of("core-site.xml", "hdfs-site.xml")) {
        configuration.addResource(new Path(new File(folder, site).toURI()));
      }
    }
    settings.forEach(configuration::set);
  }

  @Override
  public boolean can(Ability ability, String location) throws IOException {
    return switch (ability) {
      case ATOMIC_RENAME -> call(location, (files, path) -> files instanceof DistributedFileSystem);
      case ATOMIC_PUT ->
          call(location, (files, path) -> files.hasPathCapability(path, ABORTABLE_STREAM));
      case STAGED_UPLOAD ->
          isS3(location) && call(location, (files, path) -> objects(files, path).canStageUploads());
      case HARD_LINK -> false;
    };
  }

  @Override
  public Optional<FileEntry> find(String location) throws IOException {
    try {
      return Optional.of(entry(call(location, FileSystem::getFileStatus)));
    } catch (FileNotFoundException e) {
      return Optional.empty();
    }
  }

  @Override
  public List<FileEntry> list(String location) throws IOException {
    try {
      return call(location, (files, path) -> entries(files.listStatus(path)));
    } catch (FileNotFoundException e) {
      return List.of();
    }
  }

  @Override
  public List<FileEntry> glob(String pattern) throws IOException {
    return call(pattern, (files, path) -> entries(files.globStatus(path)));
  }

  @Override
  public InputStream open(String location) throws IOException {
    return call(location, (files, path) -> files.open(path));
  }

  @Override
  public byte[] read(String location, long offset, int length) throws IOException {
    return call(
        location,
        (files, path) -> {
          // With the default policy, S3 is asked for all of the file from the offset on.
          var opening = files.openFile(path).opt("fs.option.openfile.read.policy", "random");
          try (FSDataInputStream in = FutureIO.awaitFuture(opening.build())) {
            // A read by position asks HDFS for no more than the range.
            byte[] bytes = new byte[length];
            int filled = 0;
            for (int count = 0; count >= 0 && filled < length; filled += Math.max(0, count)) {
              count = in.read(offset + filled, bytes, filled, length - filled);
            }
            return filled == length ? bytes : Arrays.copyOf(bytes, filled);
          }
        });
  }

  @Override
  public byte[] readVersion(FileEntry version, long offset, int length) throws IOException {
    String location = version.location();
    String etag = version.etag().orElse("");
    return !etag.isEmpty()
            && isS3(location)
            && call(location, (files, path) -> objects(files, path).checksVersions())
        ? call(location, (files, path) -> objects(files, path).read(version, etag, offset, length))
        : FileIo.super.readVersion(version, offset, length);
  }

  @Override
  public String upload(java.nio.file.Path source, String target, Runnable checkpoint)
      throws IOException {
    return call(target, (files, path) -> objects(files, path).upload(source.toFile(), checkpoint));
  }

  @Override
  public void complete(String ticket, String target) throws IOException {
    call(
        target,
        (files, path) -> {
          objects(files, path).complete(ticket);
          return true;
        });
  }

  @Override
  public void abortUploads(String target) throws IOException {
    call(
        target,
        (files, path) -> {
          if (isS3(target)) {
            objects(files, path).abortUploads();
          }
          return true;
        });
  }

  private boolean isS3(String location) throws IOException {
    // The scheme is tested first, so that HDFS loads none of S3's classes.
    return location.regionMatches(true, 0, "s3a:", 0, 4)
        && call(location, (files, path) -> files instanceof S3AFileSystem);
  }

  private static S3Objects objects(FileSystem files, Path path) {
    return new S3Objects((S3AFileSystem) files, path);
  }

  @Override
  public OutputStream create(String location) throws IOException {
    return call(location, (files, path) -> files.create(path, /* overwrite= */ false));
  }

  @Override
  public void put(String location, Content content) throws IOException {
    if (!can(Ability.ATOMIC_PUT, location)) {
      throw new UnsupportedOperationException("Cannot put " + location + " in one step");
    }
    call(
        location,
        (files, path) -> {
          // Closing the stream publishes whatever it holds, so a failure must abort it first.
          FSDataOutputStream out = files.create(path, /* overwrite= */ true);
          try {
            content.writeTo(out);
          } catch (Throwable e) {
            out.abort();
            throw e;
          }
          out.close();
          return true;
        });
  }

  @Override
  public void createFolders(String location) throws IOException {
    if (!call(location, (files, path) -> files.mkdirs(path))) {
      throw new IOException("Cannot create the folder " + location);
    }
  }

  @Override
  public void rename(String from, String to) throws IOException {
    Path target = new Path(to);
    boolean renamed =
        call(
            from,
            (files, source) -> {
              if (files instanceof DistributedFileSystem hdfs) {
                hdfs.rename(source, target, Options.Rename.OVERWRITE);
                return true;
              }
              // The other file systems refuse to replace a file, and would move the source into a
              // folder.
              if (files.exists(target) && files.exists(source)) {
                if (can(Ability.ATOMIC_PUT, to)) {
                  put(to, out -> copy(from, out));
                  return files.delete(source, /* recursive= */ false);
                }
                files.delete(target, /* recursive= */ false);
              }
              return files.rename(source, target);
            });
    if (!renamed) {
      throw new IOException("Cannot rename " + from + " to " + to);
    }
  }

  private void copy(String location, OutputStream out) throws IOException {
    try (InputStream in = open(location)) {
      in.transferTo(out);
    }
  }

  @Override
  public void delete(String location) throws IOException {
    delete(location, /* recursive= */ false);
  }

  @Override
  public void deleteTree(String location) throws IOException {
    delete(location, /* recursive= */ true);
  }

  private void delete(String location, boolean recursive) throws IOException {
    if (!call(location, (files, path) -> files.delete(path, recursive) || !files.exists(path))) {
      throw new IOException("Cannot delete " + location);
    }
  }

  /** Hadoop finds its own services through the thread's class loader. */
  private <T> T call(String location, Call<T> call) throws IOException {
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    thread.setContextClassLoader(getClass().getClassLoader());
    try {
      // Hadoop treats scheme://host as an empty path, so add the root.
      Path path = new Path(location.matches("[^/]+//[^/]+") ? location + "/" : location);
      return call.on(client(path), path);
    } catch (IllegalArgumentException e) {
      // An unknown host or a malformed location.
      throw new IOException("Cannot reach " + location + ": " + e.getMessage(), e);
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  private synchronized FileSystem client(Path path) throws IOException {
    String name = path.toUri().getScheme() + "://" + path.toUri().getAuthority();
    FileSystem client = clients.get(name);
    if (client == null) {
      if ("s3a".equalsIgnoreCase(path.toUri().getScheme()) && path.toUri().getHost() != null) {
        S3Objects.refuseClientEncryption(path.toUri().getHost(), configuration);
      }
      client = FileSystem.newInstance(path.toUri(), configuration);
      clients.put(name, client);
    }
    return client;
  }

  private static List<FileEntry> entries(FileStatus @Nullable [] statuses) {
    return statuses == null
        ? List.of()
        : Arrays.stream(statuses)
            .map(HadoopFileIo::entry)
            .sorted(Comparator.comparing(FileEntry::location))
            .toList();
  }

  private static FileEntry entry(FileStatus status) {
    return new FileEntry(
        status.getPath().toString(),
        status.isDirectory(),
        status.getLen(),
        Optional.of(Instant.ofEpochMilli(status.getModificationTime())),
        // Some servers quote an etag in one kind of answer and not in another.
        Optional.ofNullable(status instanceof EtagSource tagged ? tagged.getEtag() : null)
            .map(etag -> etag.replace("\"", "")),
        status instanceof HdfsFileStatus file ? Optional.of(file.getFileId()) : Optional.empty());
  }
}
