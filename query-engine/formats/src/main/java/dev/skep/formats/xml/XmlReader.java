package dev.skep.formats.xml;

import dev.skep.formats.FormatException;
import dev.skep.formats.reader.KeyedRecords;
import dev.skep.formats.reader.ReadContext;
import dev.skep.formats.text.BlockReader;
import dev.skep.formats.text.XmlParsers;
import dev.skep.formats.value.BadValue;
import dev.skep.formats.value.ColumnNames;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.Spelling;
import java.io.CharConversionException;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** Finds the records of an XML document. Each becomes keys and values. */
final class XmlReader {
  private static final String SPREADSHEET = "urn:schemas-microsoft-com:office:spreadsheet";

  /** Elements take several times the memory of their text. */
  private static final int BYTES_PER_CHARACTER = 8;

  private record Found(long line, XmlElement element) {}

  private final ReadContext context;
  private final BlockReader blocks;
  private final KeyedRecords records;
  private final XmlValues values;
  private final Map<String, HiveType> wantedTypes = new HashMap<>();
  private List<Found> batch = new ArrayList<>();
  private long batchSize;

  XmlReader(ReadContext context, BlockReader blocks) {
    this.context = context;
    this.blocks = blocks;
    context.wanted().forEach(c -> wantedTypes.put(c.sourceName(), c.column().type()));
    values = new XmlValues(wantedTypes);
    records = new KeyedRecords(context);
  }

  void read() throws IOException {
    XMLStreamReader xml = null;
    try {
      xml = XmlParsers.openUtf8(blocks.asStream());
      while (xml.next() != XMLStreamReader.START_ELEMENT) {
        context.monitor().advanced();
      }
      refuseOtherDocuments(xml);
      Optional<String> path = context.options().records();
      if (path.isPresent()) {
        readAt(path.get(), xml);
      } else {
        readChildren(xml);
      }
      while (xml.hasNext()) {
        xml.next();
      }
    } catch (XMLStreamException e) {
      long line = xml == null ? 1 : xml.getLocation().getLineNumber();
      line = e.getLocation() == null ? line : e.getLocation().getLineNumber();
      if (e.getCause() instanceof CharConversionException) {
        throw blocks.wrongEncoding(line);
      } else if (e.getCause() instanceof IOException failure) {
        throw failure;
      }
      throw context.fault(line, "This XML cannot be read: " + XmlParsers.reason(e));
    }
    submitBatch();
    records.finish();
  }

  private void refuseOtherDocuments(XMLStreamReader root) {
    if (root.getLocalName().equalsIgnoreCase("html")) {
      throw context.fault("This is a web page, not a table of data.");
    } else if (SPREADSHEET.equals(root.getNamespaceURI())) {
      throw context.fault("This is Excel 2003's XML workbook. Save it as .xlsx or CSV.");
    }
  }

  /**
   * @param path of the element from the root, with a dot before each name
   * @param wanted how the path of a record ends
   */
  private XmlElement take(XMLStreamReader xml, String path, String wanted)
      throws XMLStreamException, IOException {
    long line = xml.getLocation().getLineNumber();
    XmlElement record = XmlElement.read(xml);
    for (XmlElement child : record.children()) {
      if (holdsRecord(child, path, wanted) && !values.reads(child.name())) {
        throw context.fault(
            line,
            "This <%s> holds another, which would be left out. Declare a column %s for what it holds, or set `records: %s` to read only this level."
                .formatted(record.name(), child.name(), path.substring(1)));
      }
    }
    batch.add(new Found(line, record));
    batchSize += record.size();
    if (batchSize * BYTES_PER_CHARACTER >= context.limits().batchBytes()) {
      submitBatch();
    }
    return record;
  }

  /** Converting takes as long as parsing, and only parsing has to be done in order. */
  private void submitBatch() throws IOException {
    List<Found> full = batch;
    batch = new ArrayList<>();
    batchSize = 0;
    context.submit(rows -> convert(full, records.new Taker(rows)), false);
  }

  private long convert(List<Found> found, KeyedRecords.Taker taker) {
    XmlValues own = new XmlValues(wantedTypes);
    for (Found record : found) {
      try {
        taker.take(record.line(), own.of(record.element()), () -> own.json(record.element()));
      } catch (BadValue unclear) {
        taker.reject(record.line(), unclear.reason(), own.json(record.element()));
      }
    }
    return found.size();
  }

  /** Whether it is or holds a record. An element with text is a value, whatever its name. */
  private static boolean holdsRecord(XmlElement element, String parent, String wanted) {
    if (!element.isGroup()) {
      return false;
    }
    String path = parent + "." + element.name();
    return path.endsWith(wanted)
        || element.children().stream().anyMatch(child -> holdsRecord(child, path, wanted));
  }

  /** Without {@code records}, the root must hold elements of one name and nothing else. */
  private void readChildren(XMLStreamReader xml) throws XMLStreamException, IOException {
    String root = xml.getLocalName();
    XmlElement last = null;
    long count = 0;
    for (int event; (event = xml.next()) != XMLStreamReader.END_ELEMENT; ) {
      if (event == XMLStreamReader.START_ELEMENT) {
        if (last != null && !last.name().equals(xml.getLocalName())) {
          throw unclear(
              xml,
              "<%s> holds both <%s> and <%s>".formatted(root, last.name(), xml.getLocalName()));
        }
        String name = "." + xml.getLocalName();
        last = take(xml, "." + root + name, name);
        count++;
      } else if ((xml.isCharacters() || event == XMLStreamReader.CDATA) && !xml.isWhiteSpace()) {
        throw unclear(
            xml, "<%s> holds the text %s".formatted(root, BadValue.quote(xml.getText().strip())));
      }
    }
    // Declared columns would show whether a lone element is a record, or holds the records.
    if (last != null && count == 1 && context.isInferring()) {
      for (XmlElement child : last.children()) {
        if (child.isGroup()) {
          throw unclear(xml, "The rows could be <%s> or <%s>".formatted(last.name(), child.name()));
        }
      }
    }
  }

  private FormatException unclear(XMLStreamReader xml, String finding) {
    return context.fault(
        xml.getLocation().getLineNumber(),
        finding + ". Set `records` to the name of the element that is one row.");
  }

  /** Takes the outermost elements whose path from the root ends as the declared one does. */
  private void readAt(String declared, XMLStreamReader xml) throws XMLStreamException, IOException {
    String wanted = "." + declared.replaceAll("[^./]*:|^/+", "").replace('/', '.');
    String parent = wanted.substring(0, wanted.lastIndexOf('.'));
    Deque<String> open = new ArrayDeque<>(List.of(""));
    Set<String> others = new LinkedHashSet<>();
    boolean found = false;
    boolean emptyParent = false;
    String justOpened = "";
    for (int event = xml.getEventType();
        event != XMLStreamReader.END_DOCUMENT;
        event = xml.next()) {
      if (event == XMLStreamReader.START_ELEMENT) {
        String path = open.element() + "." + xml.getLocalName();
        justOpened = "";
        if (path.endsWith(wanted)) {
          found = true;
          take(xml, path, wanted);
          continue;
        }
        context.monitor().advanced();
        open.push(path);
        justOpened = path;
        if (others.size() <= ColumnNames.MAX_REPORTED) {
          others.add(xml.getLocalName());
        }
      } else if (event == XMLStreamReader.END_ELEMENT) {
        String path = open.pop();
        boolean isParent = parent.isEmpty() ? open.size() == 1 : path.endsWith(parent);
        emptyParent |= isParent && path.equals(justOpened);
      } else if (xml.isCharacters() && !xml.isWhiteSpace()) {
        justOpened = "";
      }
    }
    // A day without rows leaves their parent empty. Anything else may be a wrong name.
    if (!found && !emptyParent && !context.options().allowEmpty()) {
      String name = wanted.substring(wanted.lastIndexOf('.') + 1);
      throw context.fault(
          "It has no element %s, where `records` says; it has %s.%s If some files have no rows, name their parent too, as parent.%s."
              .formatted(
                  declared, ColumnNames.list(others), Spelling.didYouMean(name, others), name));
    }
  }
}
