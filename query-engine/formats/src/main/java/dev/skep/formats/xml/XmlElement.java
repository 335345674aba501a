package dev.skep.formats.xml;

import dev.skep.formats.text.XmlParsers;
import java.util.ArrayList;
import java.util.List;
import javax.xml.XMLConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/**
 * An element with all that it holds, or an attribute.
 *
 * @param name without its prefix; an attribute's starts with {@code @}
 * @param text null if it has none but the white space between its children
 */
public record XmlElement(
    String prefix,
    String name,
    List<XmlElement> attributes,
    List<XmlElement> children,
    @Nullable String text) {

  /** What an element counts for in the size of a record, beside its text. */
  private static final int ELEMENT_SIZE = 16;

  /** Reads from the start of an element to its end. */
  public static XmlElement read(XMLStreamReader xml) throws XMLStreamException {
    return new Parser(xml).element(0);
  }

  /** Roughly its length in characters. */
  long size() {
    long size = (long) ELEMENT_SIZE + (text == null ? 0 : text.length());
    for (XmlElement attribute : attributes) {
      size += attribute.size();
    }
    for (XmlElement child : children) {
      size += child.size();
    }
    return size;
  }

  /** Whether it holds children or attributes, and no text. */
  boolean isGroup() {
    return text == null && !(children.isEmpty() && attributes.isEmpty());
  }

  private static final class Parser {
    private final XMLStreamReader xml;

    /** All the text so far, of which an element's own is a range. */
    private final StringBuilder text = new StringBuilder();

    private long markup;

    Parser(XMLStreamReader xml) {
      this.xml = xml;
    }

    XmlElement element(int depth) throws XMLStreamException {
      String prefix = xml.getPrefix();
      String name = xml.getLocalName();
      List<XmlElement> attributes = new ArrayList<>(0);
      for (int i = 0; i < xml.getAttributeCount(); i++) {
        String key = xml.getAttributeLocalName(i);
        String value = xml.getAttributeValue(i);
        markup += ELEMENT_SIZE + value.length();
        if (depth == 1 && name.equals("field") && key.equals("name")) {
          // How MySQL's clients, among others, write a row.
          name = value;
        } else if (!XMLConstants.W3C_XML_SCHEMA_INSTANCE_NS_URI.equals(
            xml.getAttributeNamespace(i))) {
          attributes.add(
              new XmlElement(xml.getAttributePrefix(i), "@" + key, List.of(), List.of(), value));
        }
      }
      markup += ELEMENT_SIZE;
      List<XmlElement> children = new ArrayList<>(0);
      int start = text.length();
      boolean hasText = false;
      for (int event; (event = xml.next()) != XMLStreamReader.END_ELEMENT; ) {
        if (markup + text.length() > XmlParsers.MAX_CHARACTERS) {
          throw new XMLStreamException(
              "A record is longer than 64 MB. Set `records` to the element of one row");
        } else if (event == XMLStreamReader.START_ELEMENT) {
          children.add(element(depth + 1));
        } else if (xml.isCharacters() || event == XMLStreamReader.CDATA) {
          text.append(xml.getTextCharacters(), xml.getTextStart(), xml.getTextLength());
          hasText = hasText || !xml.isWhiteSpace();
        }
      }
      String own = hasText || children.isEmpty() ? unindented(text.substring(start)) : "";
      return new XmlElement(prefix, name, attributes, children, own.isEmpty() ? null : own);
    }

    /** Text on lines of its own was put there by a formatter. */
    private static String unindented(String text) {
      boolean ownLines = text.startsWith("\n") && text.substring(text.lastIndexOf('\n')).isBlank();
      return ownLines ? text.strip() : text;
    }
  }
}
