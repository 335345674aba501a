package dev.skep.formats.convert;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.skep.duckdb.sql.PlainShape;
import dev.skep.formats.value.ColumnNames;
import dev.skep.formats.value.JsonValues;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveType.ArrayType;
import dev.skep.hiveql.HiveType.MapType;
import dev.skep.hiveql.HiveType.StructType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Arrays, maps and structs: from values of their shape, or from a cell that holds JSON. */
final class NestedReader extends ValueReader {
  private final List<ValueReader> children = new ArrayList<>();
  private final Map<String, Integer> members = new HashMap<>();
  private final List<byte[]> fieldStarts = new ArrayList<>();
  private final Set<String> unread;
  private final PlainJson json;

  NestedReader(ColumnTarget target) {
    super(target);
    unread = target.conventions().unreadMembers();
    json = slot instanceof PlainJson outer ? outer : new PlainJson();
    List<Column> parts = new ArrayList<>();
    if (type instanceof ArrayType array) {
      parts.add(new Column(name + "[]", array.element()));
    } else if (type instanceof MapType map) {
      parts.add(new Column(name + " (key)", map.key()));
      parts.add(new Column(name + "[]", map.value()));
    } else if (type instanceof StructType struct) {
      for (Column field : struct.fields()) {
        members.putIfAbsent(ColumnNames.key(field.name()), parts.size());
        members.put(field.name(), parts.size());
        parts.add(new Column(name + "." + field.name(), field.type()));
      }
    }
    for (Column part : parts) {
      int index = children.size();
      String start = (index == 0 ? "{\"" : ",\"") + PlainShape.field(index) + "\":";
      fieldStarts.add(start.getBytes(US_ASCII));
      children.add(
          ValueReader.of(
              new ColumnTarget(
                  part, target.rules(), json, target.spellings(), target.conventions())));
    }
  }

  @Override
  boolean readPlain(byte[] bytes, int from, int to) {
    return false;
  }

  @Override
  void readText(String text) {
    Object value = JsonValues.parse(text).orElse(null);
    if (!(value instanceof List || value instanceof Map)) {
      throw bad(text, "is not JSON for " + type);
    }
    readTyped(value);
  }

  @Override
  void readTyped(Object value) {
    boolean outermost = !(slot instanceof PlainJson);
    if (outermost) {
      json.reset();
    }
    if (type instanceof ArrayType && value instanceof List<?> list) {
      readList(list);
    } else if (type instanceof MapType && value instanceof Map<?, ?> map) {
      readMap(map);
    } else if (type instanceof StructType && value instanceof Map<?, ?> map) {
      readStruct(map);
    } else {
      throw notOfType(value);
    }
    if (outermost) {
      json.moveTo(slot);
    }
  }

  private void readList(List<?> list) {
    json.put('[');
    for (int i = 0; i < list.size(); i++) {
      if (i > 0) {
        json.put(',');
      }
      children.get(0).value(list.get(i));
    }
    json.put(']');
  }

  private void readMap(Map<?, ?> map) {
    json.put('[');
    int entries = 0;
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      if (entries++ > 0) {
        json.put(',');
      }
      beginField(0);
      children.get(0).readText(entry.getKey().toString());
      beginField(1);
      children.get(1).value(entry.getValue());
      json.put('}');
    }
    json.put(']');
  }

  private void readStruct(Map<?, ?> map) {
    @Nullable Object[] values = new Object[children.size()];
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      String key = entry.getKey().toString();
      Integer index =
          members.containsKey(key) ? members.get(key) : members.get(ColumnNames.key(key));
      if (index == null) {
        if (unread.size() <= ColumnNames.MAX_REPORTED) {
          unread.add(name + "." + key);
        }
      } else if (values[index] != null) {
        throw bad(map, "has two keys for " + children.get(index).name);
      } else {
        values[index] = entry.getValue();
      }
    }
    for (int i = 0; i < values.length; i++) {
      beginField(i);
      children.get(i).value(values[i]);
    }
    json.put('}');
  }

  private void beginField(int index) {
    json.put(fieldStarts.get(index));
  }
}
