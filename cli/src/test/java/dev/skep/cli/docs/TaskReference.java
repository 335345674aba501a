package dev.skep.cli.docs;

import dev.skep.pipeline.TaskOptions;
import dev.skep.pipeline.TaskTypes;
import dev.skep.yaml.Doc;
import dev.skep.yaml.JsonSchema;
import dev.skep.yaml.Key;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Writes docs/task-reference.md from the task declarations. */
final class TaskReference {
  private static final String INTRODUCTION =
      """
      # Task reference

      Every key of every task type. A task has one type key and any of the common options. A key that takes a list also takes
      a single item. [tasks.md](tasks.md), [ingest.md](ingest.md), [export.md](export.md) and [airflow.md](airflow.md) explain
      the behaviour, with examples. This page is generated from the declarations in the code.
      """;

  private TaskReference() {}

  static String page() {
    StringBuilder page = new StringBuilder(INTRODUCTION);
    section("Common options", TaskOptions.class, page);
    TaskTypes.byKey().forEach((key, type) -> section("`" + key + "`", type.declaration(), page));
    return page.toString();
  }

  private static void section(String title, Class<?> record, StringBuilder page) {
    page.append("\n## ").append(title).append("\n\n");
    Optional.ofNullable(record.getAnnotation(Doc.class))
        .ifPresent(doc -> page.append(doc.value()).append("\n\n"));
    page.append("| Key | Takes | Meaning |\n|---|---|---|\n");
    rows("", record, page);
  }

  private static void rows(String prefix, Class<?> record, StringBuilder page) {
    for (Key key : Key.of(record)) {
      String meaning =
          (key.required() ? "Required. " : "")
              + key.description()
              + (key.shorthand() ? " May stand alone, without its key." : "");
      page.append(
          "| `%s` | %s | %s |\n"
              .formatted(
                  prefix + key.name(), takes(key.type()), meaning.strip().replace("|", "\\|")));
      Class<?> inner = innermost(key.type());
      if (hasKeys(inner)) {
        rows(
            prefix + key.name() + (takes(key.type()).startsWith("name:") ? ".NAME." : "."),
            inner,
            page);
      }
    }
  }

  private static boolean hasKeys(Class<?> type) {
    return type.isRecord() && JsonSchema.of(type).toString().contains("properties=");
  }

  private static Type element(ParameterizedType container) {
    Type[] arguments = container.getActualTypeArguments();
    return arguments[arguments.length - 1];
  }

  private static Class<?> innermost(Type type) {
    return type instanceof ParameterizedType container
        ? innermost(element(container))
        : (Class<?>) type;
  }

  private static String takes(Type type) {
    if (type instanceof ParameterizedType container) {
      String kind =
          container.getRawType() == List.class
              ? "list of "
              : container.getRawType() == Map.class ? "name: " : "";
      return kind + takes(element(container));
    }
    Class<?> plain = (Class<?>) type;
    if (plain.isEnum()) {
      return "`" + String.join("`, `", Key.choices(plain)) + "`";
    }
    return switch (plain.getSimpleName()) {
      case "boolean", "Boolean" -> "`true`, `false`";
      case "int", "Integer", "long", "Long" -> "number";
      case "Duration" -> "duration";
      case "ByteSize" -> "size";
      case "ColumnName" -> "column";
      default -> hasKeys(plain) ? "keys" : "text";
    };
  }
}
