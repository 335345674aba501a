package dev.skep.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class StoreTest {
  private static final Migration FIRST =
      Migration.of(
          "CREATE TABLE item (id {serial}, name {key} NOT NULL, more {long_key}, body {text})",
          "CREATE UNIQUE INDEX item_name ON item (name, more)");
  private static final Migration SECOND = Migration.of("ALTER TABLE item ADD COLUMN size BIGINT");

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void keysAreExactAndOrderedByCodePoint(TestDatabase database) {
    List<String> names = List.of("", "A", "B", "a", "a\u0001", "a ", "é", "北京", "～", "😀");
    try (Store store = migrated(database.newUrl())) {
      store.update(handle -> names.forEach(name -> add(handle, name)));

      assertThat(names(store)).isEqualTo(names);
      List<String> found =
          store.read(
              handle ->
                  handle.list("SELECT name FROM item WHERE name = 'a'", row -> row.getString(1)));
      assertThat(found).containsExactly("a");
    }
  }

  @ParameterizedTest
  @EnumSource
  void aLookUpSeesTheLatestCommitOrItsOwnTransaction(TestDatabase database) {
    try (Store store = migrated(database.newUrl())) {
      assertThat(store.lookUp(StoreTest::count)).isZero();
      assertThatThrownBy(() -> store.lookUp(handle -> handle.number("SELECT no FROM item")))
          .isInstanceOf(StoreException.class);
      store.update(
          handle -> {
            add(handle, "one");
            assertThat(store.lookUp(StoreTest::count)).isOne();
          });
      assertThat(store.lookUp(StoreTest::count)).isOne();
    }
  }

  @ParameterizedTest
  @EnumSource
  void aWriteThatThrowsLeavesNothing(TestDatabase database) {
    try (Store store = migrated(database.newUrl())) {
      assertThatThrownBy(
              () ->
                  store.update(
                      handle -> {
                        add(handle, "outer");
                        store.update(inner -> add(inner, "inner"));
                        throw new IllegalArgumentException("mine");
                      }))
          .isInstanceOf(IllegalArgumentException.class);
      assertThat(names(store)).isEmpty();
    }
  }

  @ParameterizedTest
  @EnumSource
  void aStatementServesAgainAfterItFailsAndInsideItself(TestDatabase database) {
    String insert = "INSERT INTO item (name, more) VALUES (?, '')";
    String above = "SELECT id FROM item WHERE id > ? ORDER BY id";
    try (Store store = migrated(database.newUrl())) {
      long first = store.write(handle -> handle.insert(insert, "a"));
      assertThatThrownBy(() -> store.update(handle -> handle.insert(insert, "a")))
          .isInstanceOf(StoreException.class);
      long second = store.write(handle -> handle.insert(insert, "b"));

      List<List<Long>> later =
          store.read(
              handle ->
                  handle.list(
                      above,
                      row -> handle.list(above, next -> next.getLong(1), row.getLong(1)),
                      first - 1));
      assertThat(later).containsExactly(List.of(second), List.of());
    }
  }

  @ParameterizedTest
  @EnumSource
  void aReadSeesOneStateWhileOthersWrite(TestDatabase database) {
    try (Store store = migrated(database.newUrl())) {
      long later =
          store.read(
              handle -> {
                assertThat(count(handle)).isZero();
                CompletableFuture.runAsync(() -> store.update(other -> add(other, "new"))).join();
                return count(handle);
              });
      assertThat(later).isZero();
      assertThat(names(store)).containsExactly("new");
    }
  }

  @ParameterizedTest
  @EnumSource
  void storesThatStartTogetherMigrateOnceAndWriteInTurn(TestDatabase database) {
    String url = database.newUrl();
    List<CompletableFuture<?>> writers = new ArrayList<>();
    for (int writer = 0; writer < 4; writer++) {
      writers.add(
          CompletableFuture.runAsync(
              () -> {
                try (Store store = migrated(url)) {
                  for (int i = 0; i < 10; i++) {
                    store.update(handle -> add(handle, "item" + count(handle)));
                  }
                }
              },
              work -> new Thread(work).start()));
    }
    writers.forEach(CompletableFuture::join);
    try (Store store = migrated(url)) {
      assertThat(names(store)).hasSize(40).doesNotHaveDuplicates();
    }
  }

  @ParameterizedTest
  @EnumSource
  void upgradesKeepRowsAndANewerStoreIsRefused(TestDatabase database) {
    String url = database.newUrl();
    try (Store old = migrated(url)) {
      old.update(handle -> add(handle, "kept"));
    }
    try (Store newer = Store.open(url, folder)) {
      newer.migrate("items", List.of(FIRST, SECOND));
      newer.update(handle -> handle.execute("UPDATE item SET size = 1"));
      assertThat(names(newer)).containsExactly("kept");
    }
    try (Store old = Store.open(url, folder)) {
      assertThatThrownBy(() -> old.migrate("items", List.of(FIRST)))
          .isInstanceOf(StoreException.class)
          .hasMessageContainingAll("newer Skep", "version 2", "Upgrade")
          .hasMessageNotContaining(TestDatabase.PASSWORD);
    }
  }

  @ParameterizedTest
  @EnumSource
  void anInterruptedMigrationIsResumed(TestDatabase database) {
    try (Store store = database.newStore()) {
      Migration broken = Migration.of(FIRST.statements().get(0), "NOT SQL");
      assertThatThrownBy(() -> store.migrate("items", List.of(broken)))
          .isInstanceOf(StoreException.class);
      store.migrate("items", List.of(FIRST));
      assertThat(names(store)).isEmpty();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MARIADB", "POSTGRESQL"})
  void aConnectionLostAtTheCommitIsAnUnknownOutcome(TestDatabase database) {
    boolean mariaDb = database == TestDatabase.MARIADB;
    try (Store store = migrated(database.newUrl())) {
      assertThatThrownBy(
              () ->
                  store.update(
                      handle -> {
                        String own = mariaDb ? "SELECT connection_id()" : "SELECT pg_backend_pid()";
                        long id = handle.number(own);
                        String end =
                            mariaDb
                                ? "KILL " + id
                                : "SELECT pg_terminate_backend(" + id + ", 9000)";
                        CompletableFuture.runAsync(
                                () ->
                                    store.read(
                                        other ->
                                            mariaDb
                                                ? other.execute(end)
                                                : other.list(end, row -> true).size()))
                            .join();
                      }))
          .isInstanceOf(OutcomeUnknownException.class);
      store.update(handle -> add(handle, "afterwards"));
      assertThat(names(store)).containsExactly("afterwards");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MARIADB", "POSTGRESQL"})
  void credentialsMayPrecedeTheHostAndAreNeverShown(TestDatabase database) {
    String plain = database.newUrl().replaceAll("^jdbc:|\\?.*", "").replace("mariadb", "mysql");
    migrated(plain.replace("//", "//skep:hunter2%2Dsecret@")).close();
    try (Store store = Store.open(plain.replace("//", "//skep:wr@ng/pass?word@"), folder)) {
      assertThatThrownBy(() -> store.migrate("items", List.of(FIRST)))
          .hasMessageContainingAll("Cannot open the store", "127.0.0.1", "skep")
          .satisfies(failure -> assertThat(stackTrace(failure)).doesNotContain("ng/pass"));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"oracle://scott:tiger@127.0.0.1/x", "mysql://scott:tiger@127.0.0.1"})
  void aBadUrlIsRefusedWithoutQuotingIt(String url) {
    assertThatThrownBy(() -> Store.open(url, folder))
        .isInstanceOf(StoreException.class)
        .hasMessageNotContaining("tiger");
  }

  @Test
  void aPathIsRelativeToTheProjectWhateverItsCharacters() {
    migrated("state/a b?c#%20北.db").close();
    assertThat(folder.resolve("state/a b?c#%20北.db")).isNotEmptyFile();
  }

  @Test
  void aFileThatIsNoDatabaseIsNamedAndLeftAlone() throws Exception {
    Path file = Files.writeString(folder.resolve("notes.txt"), "not a database ".repeat(100));
    assertThatThrownBy(() -> migrated("notes.txt")).hasMessageContaining(file.toString());
    assertThat(file).hasContent("not a database ".repeat(100));
  }

  private Store migrated(String location) {
    Store store = Store.open(location, folder);
    store.migrate("items", List.of(FIRST));
    return store;
  }

  private static void add(Handle handle, String name) {
    handle.execute("INSERT INTO item (name, more) VALUES (?, '')", name);
  }

  private static long count(Handle handle) {
    return handle.number("SELECT count(*) FROM item");
  }

  private static List<String> names(Store store) {
    return store.read(
        handle -> handle.list("SELECT name FROM item ORDER BY name", row -> row.getString(1)));
  }

  private static String stackTrace(Throwable failure) {
    return failure + (failure.getCause() == null ? "" : stackTrace(failure.getCause()));
  }
}
