package dev.holdfire.agent.identity;

import dev.holdfire.agent.identity.Shape.Branch;
import dev.holdfire.agent.identity.Shapes.Shaped;
import java.util.Collections;
import java.util.Iterator;

/**
 * How the digest reads one object, for code that must read it alike.
 *
 * @param value the object, or what it stands for if it only wraps that
 * @param parts its elements, or its entries as {@link java.util.Map.Entry}
 */
public record Reading(Form form, Object value, Iterator<?> parts) {
  public enum Form {
    VALUE,
    ELEMENTS,
    ENTRIES,
    FIELDS,
    /** It cannot be read without running or using up something of the application's. */
    IDENTITY
  }

  public static Reading of(Object object) {
    Shaped shaped = Shapes.resolve(object);
    Object value = shaped.value();
    if (!(shaped.shape() instanceof Branch branch)) {
      boolean isOpaque = value instanceof Serial || shaped.isNull();
      return new Reading(isOpaque ? Form.IDENTITY : Form.VALUE, value, Collections.emptyIterator());
    }
    Form form =
        switch (branch.layout()) {
          case SEQUENCE, SET -> Form.ELEMENTS;
          case MAP -> Form.ENTRIES;
          case FIELDS -> Form.FIELDS;
        };
    return new Reading(form, value, branch.parts().apply(value));
  }
}
