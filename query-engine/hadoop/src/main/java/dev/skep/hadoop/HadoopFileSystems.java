package dev.skep.hadoop;

import dev.skep.formats.hadoop.HadoopFiles;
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
import org.apache.hadoop.fs.CommonPathCapabilities;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.jspecify.annotations.Nullable;

/** Hadoop's clients, one for each file system and set of settings, kept until the process ends. */
final class HadoopFileSystems implements HadoopFiles {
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

  private static final Map<Map<String, String>, HadoopFileSystems> BY_SETTINGS =
      new ConcurrentHashMap<>();

  private final Configuration configuration = new Configuration();
  private final Map<String, FileSystem> clients = new HashMap<>();

  /** The service that the extension offers. */
  public static final class Service implements Provider {
    @Override
    public HadoopFiles open(Map<String, String> settings) {
      return BY_SETTINGS.computeIfAbsent(Map.copyOf(settings), HadoopFileSystems::new);
    }
  }

  @FunctionalInterface
  private interface Call<T> {
    T on(FileSystem files, Path path) throws IOException;
  }

  private HadoopFileSystems(Map<String, String> settings) {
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
  public Optional<String> setting(String name) {
    return Optional.ofNullable(configuration.getTrimmed(name));
  }

  @Override
  public Optional<Entry> find(String location) throws IOException {
    try {
      return Optional.of(entry(call(location, FileSystem::getFileStatus)));
    } catch (FileNotFoundException e) {
      return Optional.empty();
    }
  }

  @Override
  public List<Entry> list(String location) throws IOException {
    try {
      return call(location, (files, path) -> entries(files.listStatus(path)));
    } catch (FileNotFoundException e) {
      return List.of();
    }
  }

  @Override
  public List<Entry> glob(String pattern) throws IOException {
    return call(pattern, (files, path) -> entries(files.globStatus(path)));
  }

  @Override
  public InputStream open(String location) throws IOException {
    return call(location, (files, path) -> files.open(path));
  }

  @Override
  public OutputStream create(String location) throws IOException {
    return call(location, (files, path) -> files.create(path, /* overwrite= */ false));
  }

  @Override
  public boolean putWhole(String location, Content content) throws IOException {
    return call(
        location,
        (files, path) -> {
          if (!files.hasPathCapability(path, CommonPathCapabilities.ABORTABLE_STREAM)) {
            return false;
          }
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
  public void rename(String from, String to, boolean replace) throws IOException {
    Path target = new Path(to);
    boolean renamed =
        call(
            from,
            (files, source) -> {
              if (files instanceof DistributedFileSystem hdfs) {
                hdfs.rename(
                    source, target, replace ? Options.Rename.OVERWRITE : Options.Rename.NONE);
                return true;
              }
              // Other file systems move the source into an existing folder, and refuse to replace a
              // file.
              if (files.exists(target)) {
                if (!replace || !files.exists(source)) {
                  throw new FileAlreadyExistsException(to + " exists");
                }
                if (putWhole(to, out -> copy(from, out))) {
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
  public void delete(String location, boolean recursive) throws IOException {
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
      client = FileSystem.newInstance(path.toUri(), configuration);
      clients.put(name, client);
    }
    return client;
  }

  private static List<Entry> entries(FileStatus @Nullable [] statuses) {
    return statuses == null
        ? List.of()
        : Arrays.stream(statuses)
            .map(HadoopFileSystems::entry)
            .sorted(Comparator.comparing(Entry::location))
            .toList();
  }

  private static Entry entry(FileStatus status) {
    return new Entry(
        status.getPath().toString(),
        status.isDirectory(),
        status.getLen(),
        Instant.ofEpochMilli(status.getModificationTime()));
  }
}
