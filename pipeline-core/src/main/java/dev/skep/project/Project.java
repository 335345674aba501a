package dev.skep.project;

import dev.skep.digest.TextHash;
import dev.skep.engine.EngineContext;
import dev.skep.engine.EngineProvider;
import dev.skep.engine.QueryEngine;
import dev.skep.engine.RemoteStorage;
import dev.skep.guard.OutsideInputs;
import dev.skep.guard.ProtectedPaths;
import dev.skep.guard.WriteGuard;
import dev.skep.hiveql.Spelling;
import dev.skep.kerberos.KerberosLogin;
import dev.skep.metastore.MetastoreSettings;
import dev.skep.place.Place;
import dev.skep.place.RealPaths;
import dev.skep.place.Targets;
import dev.skep.placeholder.Placeholders;
import dev.skep.placeholder.Secrets;
import dev.skep.placeholder.TypedSecrets;
import dev.skep.preview.Overlays;
import dev.skep.store.PrivateFiles;
import dev.skep.store.Store;
import dev.skep.store.StoreException;
import dev.skep.yaml.ByteSize;
import dev.skep.yaml.DefinitionException;
import dev.skep.yaml.InvalidValueException;
import dev.skep.yaml.Located;
import dev.skep.yaml.Template;
import dev.skep.yaml.Yaml;
import dev.skep.yaml.YamlReader;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A project folder with its settings. The store and the engines open at their first use. */
public final class Project implements AutoCloseable {
  public static final String EMBEDDED_ENGINE = "embedded";
  private static final String HIVE_VERSION = "hive_version";
  private static final String STATE_FOLDER = ".skep";
  private static final String SETTINGS_FILE = "config/skep.yaml";
  private static final String MISNAMED_SETTINGS = "config/skep.yml";

  private final Path folder;
  private final Optional<Path> otherSettings;
  private final Settings settings;
  private final Path warehouse;
  private final Optional<String> remoteWarehouse;
  private final Path cacheFolder;
  private final Path logFolder;
  private final Map<String, String> environment;
  private final Secrets secrets;
  private final Clock clock;
  private final Function<Project, OutsideInputs> inputs;
  private final Map<String, QueryEngine> engines = new HashMap<>();
  private @Nullable Store store;
  private final boolean readOnly;
  private final Optional<Project> base;
  private final Optional<DefaultSettings> defaultSettings;
  private volatile @Nullable WriteGuard guard;

  /**
   * Reads the settings.
   *
   * @param config a settings file to use in place of config/skep.yaml
   * @param inputs finds what a project's pipelines read, so that no task may overwrite it
   */
  public Project(
      Path folder,
      Optional<Path> config,
      Map<String, String> environment,
      Clock clock,
      Function<Project, OutsideInputs> inputs) {
    this(folder, config, environment, clock, inputs, false);
  }

  /**
   * @param inspectOnly whether nothing will run under these settings, so that secrets may be
   *     missing
   */
  private Project(
      Path folder,
      Optional<Path> config,
      Map<String, String> environment,
      Clock clock,
      Function<Project, OutsideInputs> inputs,
      boolean inspectOnly) {
    this.inputs = inputs;
    this.folder = folder.toAbsolutePath().normalize();
    if (!Files.isDirectory(this.folder)) {
      throw new DefinitionException("The project folder " + this.folder + " does not exist.");
    }
    Path usual = this.folder.resolve(SETTINGS_FILE);
    Path file = config.map(given -> this.folder.resolve(given).normalize()).orElse(usual);
    this.otherSettings = file.equals(usual) ? Optional.empty() : Optional.of(file);
    this.environment = environment;
    this.secrets = new Secrets(environment, this.folder, inspectOnly);
    this.clock = clock;
    if (config.isEmpty() && !inspectOnly && Files.exists(this.folder.resolve(MISNAMED_SETTINGS))) {
      // To read it would move a project that has run without it to another warehouse.
      throw new DefinitionException(
          "%s is not read: the settings are in %s. Rename it, or remove it."
              .formatted(MISNAMED_SETTINGS, SETTINGS_FILE));
    }

    Optional<Yaml> written =
        config.isPresent() || Files.exists(file) ? read(file) : Optional.empty();
    Settings own = written.map(yaml -> yaml.as(Settings.class, this::fill)).orElse(Settings.NONE);
    this.readOnly = inspectOnly;
    this.base = inspectOnly ? Optional.empty() : own.base().map(this::openBase);
    this.settings = base.isEmpty() ? own : inherit(written.orElseThrow(), own.base().orElseThrow());
    Path usualWarehouse = this.folder.resolve("warehouse" + profile("-"));
    this.remoteWarehouse = settings.warehouse().flatMap(this::remoteFolder);
    // Settings that name one remote warehouse must share its locks.
    this.warehouse =
        remoteWarehouse
            .map(
                uri ->
                    this.folder.resolve(STATE_FOLDER).resolve("remote").resolve(TextHash.of(uri)))
            .orElseGet(() -> localFolder("warehouse", settings.warehouse(), usualWarehouse));
    this.cacheFolder =
        localFolder(
            "cache",
            settings.cache().flatMap(Settings.CacheSettings::folder),
            this.folder.resolve(STATE_FOLDER).resolve("cache"));
    this.logFolder = localFolder("logs", settings.logs(), stateFolder().resolve("logs"));
    PrivateFiles.restrict(this.folder.resolve(STATE_FOLDER));
    base.ifPresent(this::requireApartFrom);
    if (!inspectOnly) {
      // Tasks reach HDFS without an engine too.
      var unused = kerberos();
    }
    this.defaultSettings =
        base.or(
                () ->
                    otherSettings
                        .filter(other -> !inspectOnly)
                        .map(
                            other ->
                                new Project(
                                    this.folder,
                                    Optional.empty(),
                                    environment,
                                    clock,
                                    inputs,
                                    true)))
            .filter(defaults -> !sharesTablesWith(defaults))
            .map(
                defaults ->
                    new DefaultSettings(defaults, inputs.apply(defaults), base.isPresent()));
  }

  private Project openBase(Located<String> name) {
    Path file = folder.resolve(name.value()).normalize();
    boolean usual = file.equals(folder.resolve(SETTINGS_FILE));
    if (!usual && !Files.isRegularFile(file)) {
      throw name.error(
          "There is no settings file %s. Give its path from the project folder."
              .formatted(name.value()));
    }
    Project opened =
        new Project(
            folder, usual ? Optional.empty() : Optional.of(file), environment, clock, inputs, true);
    if (opened.settings.base().isPresent()) {
      throw name.error(
          "%s is a trial itself. Name the settings that hold the tables.".formatted(name.value()));
    }
    return opened;
  }

  private Settings inherit(Yaml own, Located<String> base) {
    Optional<Yaml> theirs =
        Optional.of(folder.resolve(base.value()).normalize())
            .filter(Files::exists)
            .flatMap(this::read);
    return theirs
        .map(yaml -> InheritedSettings.merge(own, yaml))
        .orElse(own)
        .as(Settings.class, this::fill);
  }

  private void requireApartFrom(Project other) {
    Located<String> name = settings.base().orElseThrow();
    Path own = RealPaths.of(warehouse);
    Path theirs = RealPaths.of(other.warehouse);
    if (own.startsWith(theirs)
        || theirs.startsWith(own)
        || storeIdentity().equals(other.storeIdentity())
        || RealPaths.of(logFolder).equals(RealPaths.of(other.logFolder))) {
      throw name.error(
          "A trial needs a warehouse, a store and logs apart from its base's. Leave those keys out, or give them other values.");
    } else if (remoteWarehouse.isPresent() || settings.catalog().isPresent()) {
      throw name.error(
          "A trial keeps its own tables on this machine. Leave 'catalog' out, and give 'warehouse' a folder.");
    }
  }

  /** The environment whose tables this one reads until it has written its own. It is read-only. */
  public Optional<Project> base() {
    return base;
  }

  /** Other settings that name the default store and warehouse are the same environment. */
  private boolean sharesTablesWith(Project other) {
    return RealPaths.of(warehouse()).equals(RealPaths.of(other.warehouse()))
        && storeIdentity().equals(other.storeIdentity());
  }

  private String storeIdentity() {
    try (Store unopened = openStore()) {
      Optional<Path> file = unopened.file().map(RealPaths::of);
      return file.map(Path::toString).orElseGet(unopened::description);
    }
  }

  /** The store's file. Empty if the store is on a server or its address is invalid. */
  Optional<Path> storeFile() {
    try (Store unopened = openStore()) {
      return unopened.file();
    } catch (DefinitionException e) {
      return Optional.empty();
    }
  }

  /** The default settings, if other settings apply. Runs must leave their targets alone. */
  public Optional<DefaultSettings> defaultSettings() {
    return defaultSettings;
  }

  /** Says what may be written outside the warehouse's tables. */
  public WriteGuard guard() {
    WriteGuard made = guard;
    if (made == null) {
      ProtectedPaths paths = new ProtectedPaths(folder, warehouse());
      protectOwn(paths);
      remoteWarehouse.ifPresent(paths::withRemoteWarehouse);
      if (defaultSettings.isPresent()) {
        Project usual = defaultSettings.get().project();
        usual.protectOwn(paths.with(usual.warehouse(), "the warehouse of the default settings"));
      }
      Predicate<Place> claimed =
          place ->
              defaultSettings
                  .filter(
                      usual -> usual.claims(place) || usual.project().isAtRemoteWarehouse(place))
                  .isPresent();
      made = new WriteGuard(folder, paths, this::store, claimed, inputs.apply(this));
      guard = made;
    }
    return made;
  }

  private void protectOwn(ProtectedPaths paths) {
    paths
        .with(logFolder(), "Skep's logs")
        .with(cacheFolder, "Skep's cache")
        .with(otherSettings.orElse(folder.resolve(SETTINGS_FILE)), "the settings");
    storeFile().ifPresent(file -> paths.withStore(file, "the store"));
  }

  private Optional<Yaml> read(Path file) {
    String text = YamlReader.text(file, nameOf(file));
    if (text.lines().allMatch(line -> line.isBlank() || line.startsWith("#"))) {
      return Optional.empty();
    }
    secrets.concealMentioned(text);
    Yaml yaml = YamlReader.parse(text, nameOf(file));
    TypedSecrets.inSettings(yaml).concealIn(secrets);
    return Optional.of(yaml);
  }

  public Path folder() {
    return folder;
  }

  /** The settings file, if it is not the usual one. */
  public Optional<Path> otherSettings() {
    return otherSettings;
  }

  public Settings settings() {
    return settings;
  }

  public Map<String, String> environment() {
    return environment;
  }

  public Secrets secrets() {
    return secrets;
  }

  public Clock clock() {
    return clock;
  }

  /** A file's name for messages: relative to the project, if it lies inside. */
  public String nameOf(Path file) {
    return (file.startsWith(folder) ? folder.relativize(file) : file).toString();
  }

  /** Fills in the secrets of a value in the settings. */
  public String fill(Template template) {
    return new Placeholders(secrets).text(template);
  }

  public Map<String, String> fill(Map<String, Template> templates) {
    Map<String, String> values = new LinkedHashMap<>();
    templates.forEach((key, template) -> values.put(key, fill(template)));
    return values;
  }

  /** The folder suffix of other settings, which keeps them from writing the default tables. */
  private String profile(String separator) {
    return otherSettings
        .map(file -> separator + file.getFileName().toString().replaceFirst("\\.ya?ml$", ""))
        .orElse("");
  }

  public Path stateFolder() {
    return folder.resolve(STATE_FOLDER + profile("/"));
  }

  /** For a remote warehouse, the local folder of its locks and working files. */
  public Path warehouse() {
    return warehouse;
  }

  private Optional<String> remoteFolder(Template setting) {
    return Optional.of(fill(setting))
        .filter(uri -> uri.matches("(?s)(hdfs|viewfs|s?webhdfs|s3a):/.*"))
        .map(uri -> uri.replaceFirst("(?<=[^/:])/+$", ""));
  }

  private boolean isAtRemoteWarehouse(Place place) {
    return remoteWarehouse.filter(uri -> Targets.location(folder, uri).overlaps(place)).isPresent();
  }

  private Optional<MetastoreSettings> metastore() {
    return settings
        .catalog()
        .map(catalog -> catalog.resolve(this::fill, kerberos(), settings.warehouse().isPresent()));
  }

  private Optional<KerberosLogin> kerberos() {
    return settings
        .kerberos()
        .map(login -> KerberosLogin.use(login.resolve(this::fill, folder, environment)));
  }

  private RemoteStorage remoteStorage() {
    return new RemoteStorage(
        remoteWarehouse,
        () -> fill(RemoteStorage.hadoopSettingsIn(settings.set())),
        cacheFolder,
        settings
            .cache()
            .flatMap(Settings.CacheSettings::size)
            .map(ByteSize::bytes)
            .orElse(RemoteStorage.DEFAULT_CACHE_BYTES));
  }

  /** Refuses a URI, since {@code hdfs://host/x} would create a local folder named {@code hdfs:}. */
  private Path localFolder(String key, Optional<Template> setting, Path usual) {
    if (setting.isEmpty()) {
      return usual;
    }
    Template written = setting.get();
    String path = fill(written).replaceFirst("(?i)^file:(//(localhost)?)?(?=/([^/]|$))", "");
    if (path.isBlank() || path.matches("(?s)[A-Za-z][\\w+.:-]+:/.*")) {
      String remote = key.equals("warehouse") ? ", or an hdfs:// or s3a:// URI" : "";
      throw written.error(
          "'%s' must be a folder on a disk of this machine%s. Give its path."
              .formatted(key, remote));
    }
    return folder.resolve(path);
  }

  public Path logFolder() {
    return logFolder;
  }

  public synchronized Store store() {
    if (store == null && readOnly) {
      store = openStore().readOnly();
    } else if (store == null) {
      if (settings.store().isEmpty() || settings.logs().isEmpty() || remoteWarehouse.isPresent()) {
        PrivateFiles.createFolder(folder.resolve(STATE_FOLDER));
      }
      // An existing folder may serve others too, as /var/log does.
      if (settings.logs().isPresent() && !Files.exists(logFolder())) {
        PrivateFiles.createFolder(logFolder());
      }
      store = openStore();
    }
    return store;
  }

  private Store openStore() {
    if (settings.store().isEmpty()) {
      return Store.sqlite(stateFolder().resolve("skep.db"));
    }
    Settings.StoreAddress address = settings.store().get();
    StringBuilder location = new StringBuilder(fill(address.url()));
    address.user().ifPresent(user -> addOption(location, "user", fill(user)));
    address.password().ifPresent(password -> addOption(location, "password", fill(password)));
    secrets.concealPasswordIn(location.toString());
    try {
      return Store.open(location.toString(), folder);
    } catch (StoreException e) {
      throw address.url().error(String.valueOf(e.getMessage()));
    }
  }

  private static void addOption(StringBuilder url, String key, String value) {
    url.append(url.indexOf("?") < 0 ? '?' : '&').append(key).append('=');
    url.append(URLEncoder.encode(value, StandardCharsets.UTF_8).replace("+", "%20"));
  }

  public String defaultEngine() {
    settings.engine().ifPresent(name -> requireEngine(name.value(), name::error));
    return settings.engine().map(Located::value).orElse(EMBEDDED_ENGINE);
  }

  /** Fails, with the exception that {@code error} makes of a reason, if no engine has the name. */
  public void requireEngine(String name, Function<String, DefinitionException> error) {
    Set<String> known = new TreeSet<>(settings.engines().keySet());
    known.add(EMBEDDED_ENGINE);
    if (!known.contains(name)) {
      throw error.apply(
          "Unknown engine '%s'. The settings' engines are: %s.%s"
              .formatted(name, String.join(", ", known), Spelling.didYouMean(name, known)));
    }
  }

  /** Whether an engine runs elsewhere than in this process. Opens nothing. */
  public boolean isCluster(String engine) {
    return !typeOf(engine).equals(EMBEDDED_ENGINE) && !typeOf(engine).equals(AutoSettings.TYPE);
  }

  private String typeOf(String engine) {
    Template type = settings.engines().getOrDefault(engine, Map.of()).get("type");
    return type == null ? engine : fill(type);
  }

  /** Present for an engine of the type auto, except in a trial, which runs everything embedded. */
  public Optional<AutoSettings> auto(String engine) {
    return typeOf(engine).equals(AutoSettings.TYPE) && base.isEmpty()
        ? Optional.of(AutoSettings.of(this, engine))
        : Optional.empty();
  }

  /**
   * The engine's name if it is a cluster, and otherwise empty: embedded engines share one
   * warehouse.
   */
  public String clusterOf(String engine) {
    return isCluster(engine) ? engine : "";
  }

  /** The address of an engine that runs elsewhere. Opens nothing. */
  public Optional<String> clusterUrl(String engine) {
    return Optional.ofNullable(settings.engines().getOrDefault(engine, Map.of()).get("url"))
        .filter(url -> isCluster(engine))
        .map(this::fill);
  }

  public QueryEngine engine(String name) {
    synchronized (engines) {
      return engines.computeIfAbsent(name, this::openEngine);
    }
  }

  private QueryEngine openEngine(String name) {
    requireEngine(name, DefinitionException::new);
    Map<String, Template> declared = settings.engines().getOrDefault(name, Map.of());
    Map<String, String> options = fill(declared);
    options.forEach(this::concealIfSecret);
    options.remove("type");
    String type = isCluster(name) ? typeOf(name) : EMBEDDED_ENGINE;
    Optional<Located<String>> version =
        Optional.ofNullable(declared.get(HIVE_VERSION))
            .map(own -> new Located<>(options.getOrDefault(HIVE_VERSION, ""), own.position()))
            .or(settings::hiveVersion);
    List<String> types = new ArrayList<>(List.of(AutoSettings.TYPE));
    for (EngineProvider provider : ServiceLoader.load(EngineProvider.class)) {
      if (provider.type().equals(type)) {
        Duration retention = settings.keepVersions();
        EngineContext context =
            new EngineContext(
                folder,
                warehouse,
                store(),
                clock,
                retention,
                options,
                guard(),
                secrets,
                remoteStorage(),
                metastore());
        return base.isEmpty()
            ? open(provider, version, context)
            : overBase(name, provider, version, context);
      }
      types.add(provider.type());
    }
    throw new DefinitionException(
        "The engine '%s' has the unknown type '%s'. In the settings, give it one of: %s."
            .formatted(name, type, String.join(", ", types)));
  }

  private QueryEngine overBase(
      String name,
      EngineProvider provider,
      Optional<Located<String>> version,
      EngineContext context) {
    if (!isCluster(name) && open(provider, version, context) instanceof Overlays own) {
      return own.over(base.orElseThrow().engine(EMBEDDED_ENGINE));
    }
    throw settings
        .base()
        .orElseThrow()
        .error(
            "The engine '%s' is a cluster, which would write the base's tables. In a trial, give it 'type: embedded'."
                .formatted(name));
  }

  /** An embedded engine over another warehouse, which keeps no versions. The caller closes it. */
  public QueryEngine openScratchEngine(Path scratch, Store catalog) {
    return open(
        EngineProvider.of(EMBEDDED_ENGINE).orElseThrow(),
        settings.hiveVersion(),
        new EngineContext(folder, scratch, catalog, clock, Duration.ZERO, new HashMap<>()));
  }

  private static QueryEngine open(
      EngineProvider provider, Optional<Located<String>> version, EngineContext context) {
    version.ifPresent(release -> context.options().put(HIVE_VERSION, release.value()));
    try {
      return provider.open(context);
    } catch (InvalidValueException e) {
      throw version.orElseThrow(() -> e).error(String.valueOf(e.getMessage()));
    }
  }

  /** Maps an entry of {@code connections} to a record, with its secrets filled in and masked. */
  public <R extends Record> R connection(Located<String> name, Class<R> shape) {
    Yaml.Mapping connection = settings.connections().get(name.value());
    if (connection == null) {
      String hint = Spelling.didYouMean(name.value(), settings.connections().keySet());
      throw name.error(
          "Unknown connection '%s'. Add it under connections in the settings.%s"
              .formatted(name.value(), hint));
    }
    for (Yaml.Entry entry : connection.entries().values()) {
      if (entry.value() instanceof Yaml.Scalar scalar) {
        concealIfSecret(entry.key().text(), fill(scalar.template()));
      }
    }
    return connection.as(shape, this::fill);
  }

  private void concealIfSecret(String key, String value) {
    if (Stream.of("password", "passphrase", "secret", "token").anyMatch(key::contains)) {
      secrets.conceal(value);
    }
    secrets.concealPasswordIn(value);
  }

  @Override
  public void close() {
    synchronized (engines) {
      engines.values().forEach(QueryEngine::close);
      engines.clear();
    }
    defaultSettings.ifPresent(DefaultSettings::close);
    synchronized (this) {
      if (store != null) {
        store.close();
        store = null;
      }
    }
  }
}
