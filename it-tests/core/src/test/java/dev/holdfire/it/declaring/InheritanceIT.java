package dev.holdfire.it.declaring;

import static dev.holdfire.it.harness.Fork.guarded;
import static dev.holdfire.it.harness.Fork.unique;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.Holdfire;
import dev.holdfire.IdempotencyKey;
import dev.holdfire.Incidental;
import dev.holdfire.Mutating;
import dev.holdfire.it.calls.ToolCase;
import dev.holdfire.it.harness.FarSide;
import dev.holdfire.it.harness.ForkedTest;
import java.util.function.Consumer;

class InheritanceIT extends ToolCase {
  @ForkedTest(bothWays = true)
  void anImplementationIsATool() {
    assertOneWrite(new Post()::send);
  }

  @ForkedTest
  void twoImplementationsAreTwoTools() {
    lose(() -> new Post().send(title));
    runs(() -> new Courier(far).send(title));
  }

  @ForkedTest
  void anOverrideFarDownTheHierarchyIsATool() {
    class Middle extends Post {}
    Sender sender =
        new Middle() {
          @Override
          public String send(String title) {
            return far.send("anonymous " + title);
          }
        };
    assertOneWrite(sender::send);
  }

  @ForkedTest
  void aRecordMayImplementATool() {
    assertOneWrite(new Courier(far)::send);
  }

  @ForkedTest
  void anEnumAndItsConstantBodiesMayImplementATool() {
    assertOneWrite(title -> Channel.PLAIN.deliver(far, title));
    assertOneWrite(title -> Channel.LOUD.deliver(far, title));
  }

  @ForkedTest
  void aGenericImplementationIsOneToolWithOrWithoutItsBridge() {
    Titles titles = new Titles();
    Store<String> store = titles;
    assertOneWrite(title -> store.save(null, title, "note"));
    lose(() -> store.save(null, title, "note"));
    refused(() -> titles.save(null, title, "note"));
  }

  @ForkedTest
  void anOverloadBesideAGenericImplementationIsNoTool() {
    assertNoTool(title -> new Titles().save(null, title.length(), "note"));
  }

  @ForkedTest
  void anImplementationInheritsTheMarksOnParameters() {
    Titles titles = new Titles();
    titles.save(title, title, "first wording");
    assertThat(titles.save(title, title, "second wording")).isEqualTo("#1");
  }

  @ForkedTest
  void anOverridesOwnAnnotationWinsAndKeepsTheMarksOnParameters() {
    Store<String> idempotent =
        new Titles() {
          @Override
          @Mutating(idempotent = true)
          public String save(String key, String item, String note) {
            return far.send(item);
          }
        };
    lose(() -> idempotent.save(title, title, "note"));
    idempotent.save(title, title, "note");
    assertThat(idempotent.save(title, title, "note")).isEqualTo("#2");
  }

  @ForkedTest
  void aVisibilityBridgeIsNoSecondInvocation() {
    assertOneWrite(new Visible()::write);
  }

  @ForkedTest
  void aMethodInheritedFromAClassThatDoesNotKnowTheInterfaceIsATool() {
    Sender sender = new Adopted();
    assertOneWrite(sender::send);
    assertNoTool(new Legacy()::send);
  }

  @ForkedTest
  void soIsOneThatIsReachedThroughAGenericBridge() {
    Adopted adopted = new Adopted();
    Store<String> store = adopted;
    assertOneWrite(title -> store.save(null, title, "note"));
    assertOneWrite(title -> adopted.save(null, title, "note"));
  }

  @ForkedTest
  void aSubinterfaceMayMarkAMethodOfTheJdk() {
    Consumer<String> job =
        new Job() {
          @Override
          public void accept(String title) {
            far.send(title);
          }
        };
    assertOneWrite(job);
  }

  @ForkedTest
  void aMethodThatHidesAPrivateOrStaticToolIsNone() {
    assertNoTool(new Visible()::secret);
    assertNoTool(title -> Visible.shared(far, title));
  }

  private void assertOneWrite(Consumer<String> tool) {
    assertWrite(tool);
    assertThat(Holdfire.explain(lose(() -> tool.accept(unique())))).hasSize(guarded() ? 1 : 0);
  }

  class Post implements Sender {
    @Override
    public String send(String title) {
      return far.send(title);
    }
  }

  record Courier(FarSide far) implements Sender {
    @Override
    public String send(String title) {
      return far.send(title);
    }
  }

  enum Channel {
    PLAIN,
    LOUD {
      @Override
      void deliver(FarSide far, String title) {
        far.send(title + "!");
      }
    };

    @Mutating
    void deliver(@Incidental FarSide far, String title) {
      far.send(title);
    }
  }

  interface Store<T> {
    @Mutating
    Object save(@IdempotencyKey String key, T item, @Incidental String note);
  }

  abstract static class TextStore<T extends CharSequence> implements Store<T> {}

  class Titles extends TextStore<String> {
    @Override
    public String save(String key, String item, String note) {
      return far.send(item);
    }

    public String save(String key, Integer item, String note) {
      return far.send(note);
    }
  }

  class Hidden {
    @Mutating
    public void write(String title) {
      far.send(title);
    }

    @Mutating
    @SuppressWarnings("UnusedMethod") // It is here to be hidden.
    private void secret(String title) {
      far.send(title);
    }

    @Mutating
    static void shared(@Incidental FarSide far, String title) {
      far.send(title);
    }
  }

  /** Public below a package-private class, so the compiler gives it a bridge to {@code write}. */
  public final class Visible extends Hidden {
    void secret(String title) {
      far.send(title);
    }

    static void shared(FarSide far, String title) {
      far.send(title);
    }
  }

  class Legacy {
    public String send(String title) {
      return far.send(title);
    }

    public String save(String key, String item, String note) {
      return far.send(item);
    }
  }

  final class Adopted extends Legacy implements Sender, Store<String> {}

  interface Job extends Consumer<String> {
    @Override
    @Mutating
    void accept(String title);
  }
}
