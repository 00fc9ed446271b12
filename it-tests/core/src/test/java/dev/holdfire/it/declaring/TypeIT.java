package dev.holdfire.it.declaring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.Mutating;
import dev.holdfire.ReadOnly;
import dev.holdfire.it.calls.ToolCase;
import dev.holdfire.it.harness.FarSide;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.List;

class TypeIT extends ToolCase {
  @ForkedTest(bothWays = true)
  void aTypesPublicInstanceMethodsAreTools() {
    assertWrite(new Desk()::declared);
  }

  @ForkedTest(bothWays = true)
  void itsOtherMethodsAreNot() {
    Desk desk = new Desk();
    assertNoTool(desk::hidden);
    assertNoTool(desk::internal);
    assertNoTool(title -> Desk.utility(far, title));
  }

  @ForkedTest
  void itsOverridesOfObjectsMethodsAreNot() {
    Desk desk = new Desk();
    assertNoTool(title -> assertThat(desk.toString()).isNotEmpty());
  }

  @ForkedTest
  void aMethodsOwnAnnotationWins() {
    assertRead(new Desk()::look);
    assertWrite(new Catalogue()::order);
    assertRead(new Catalogue()::inherited);
  }

  @ForkedTest
  void inheritedMethodsAreTools() {
    assertWrite(new Desk()::inherited);
  }

  @ForkedTest
  void inheritedFinalMethodsAreTools() {
    assertWrite(new Desk()::sealed);
  }

  @ForkedTest
  void inheritedDefaultMethodsAreTools() {
    assertWrite(new Desk()::greet);
  }

  @ForkedTest
  void anInheritedMethodKeepsItsOwnAnnotation() {
    assertRead(new Desk()::browse);
  }

  @ForkedTest
  void anInheritedMethodIsNoToolOnAnUnmarkedObject() {
    runs(() -> new Desk().inherited(title));
    assertNoTool(new Furniture()::inherited);
    assertNoTool(new Furniture()::sealed);
    assertNoTool(new Furniture() {}::greet);
  }

  @ForkedTest
  void aSuperclassInUseBeforeItsMarkedSubclassIsLoadedIsCovered()
      throws ReflectiveOperationException {
    assertNoTool(new Early()::write);
    Early late =
        Class.forName(TypeIT.class.getName() + "$Late")
            .asSubclass(Early.class)
            .getDeclaredConstructor(TypeIT.class)
            .newInstance(this);
    assertWrite(late::write);
  }

  @ForkedTest
  void aSubclassOfAMarkedTypeKeepsItsTools() {
    Desk desk =
        new Desk() {
          @Override
          public void declared(String title) {
            far.send("overridden " + title);
          }
        };
    assertWrite(desk::declared);
    assertWrite(desk::inherited);
  }

  @ForkedTest
  void aMarkedInterfaceCoversItsImplementations() {
    Till till = new Till();
    assertWrite(till::charge);
    assertRead(till::balance);
  }

  @ForkedTest
  void aMetaAnnotationMarksAType() {
    assertWrite(new Counter()::serve);
  }

  @Mutating
  @Retention(RetentionPolicy.RUNTIME)
  @interface Audited {
    String value();
  }

  @Audited("trail")
  static class Ledgered {}

  @ForkedTest(settings = "debug=true")
  void theElementsOfAMetaAnnotationAreNoTools() {
    Audited annotation = Ledgered.class.getAnnotation(Audited.class);
    assertThat(List.of(annotation.value(), annotation.value())).containsOnly("trail");
    // A tool's repeat would have been logged.
    assertThat(Fork.log()).doesNotContain("repeat_of");
  }

  interface Greeter {
    FarSide guest();

    default void greet(String title) {
      guest().send(title);
    }
  }

  class Furniture implements Greeter {
    @Override
    public FarSide guest() {
      return far;
    }

    public void inherited(String title) {
      far.send(title);
    }

    public final void sealed(String title) {
      far.send(title);
    }

    @ReadOnly
    public void browse(String title) {
      far.send(title);
    }
  }

  @Mutating
  class Desk extends Furniture {
    public void declared(String title) {
      far.send(title);
    }

    @ReadOnly
    public void look(String title) {
      far.send(title);
    }

    private void hidden(String title) {
      far.send(title);
    }

    protected void internal(String title) {
      far.send(title);
    }

    public static void utility(FarSide far, String title) {
      far.send(title);
    }

    @Override
    public String toString() {
      return far.send("toString");
    }
  }

  @ReadOnly
  final class Catalogue extends Furniture {
    @Mutating
    public void order(String title) {
      far.send(title);
    }
  }

  class Early {
    public void write(String title) {
      far.send(title);
    }
  }

  @Mutating
  final class Late extends Early {}

  @Mutating
  interface Payments {
    void charge(String account);

    @ReadOnly
    void balance(String account);
  }

  final class Till implements Payments {
    @Override
    public void charge(String account) {
      far.send(account);
    }

    @Override
    public void balance(String account) {
      far.send(account);
    }
  }

  @MethodIT.Command
  final class Counter {
    public void serve(String title) {
      far.send(title);
    }
  }
}
