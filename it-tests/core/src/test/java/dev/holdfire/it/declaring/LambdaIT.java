package dev.holdfire.it.declaring;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.Mutating;
import dev.holdfire.it.calls.ToolCase;
import dev.holdfire.it.harness.ForkedTest;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.RandomAccess;
import java.util.function.Consumer;

class LambdaIT extends ToolCase {
  @ForkedTest(bothWays = true)
  void aLambdaThatImplementsAToolIsOne() {
    Sender sender = title -> far.send("lambda " + title);
    assertWrite(sender::send);
  }

  @ForkedTest(bothWays = true)
  void soIsAMethodReference() {
    Sender sender = far::send;
    assertWrite(sender::send);
  }

  @ForkedTest
  void theMethodThatItRefersToStaysNoTool() {
    Sender sender = this::plain;
    assertWrite(sender::send);
    assertNoTool(this::plain);
  }

  @ForkedTest
  void aReferenceToAnotherToolDoesNotBlockItself() {
    Sender sender = this::marked;
    assertWrite(sender::send);
  }

  @ForkedTest
  void aConstructorReferenceIsATool() {
    interface Opener {
      @Mutating
      Object open(String title);
    }
    class Ticket {
      Ticket(String title) {
        far.send(title);
      }
    }
    Opener opener = Ticket::new;
    assertWrite(opener::open);
  }

  @ForkedTest
  void aLambdaMadeAfreshForEachTryIsOneTool() {
    assertWrite(title -> connect().send(title));
  }

  @ForkedTest
  void twoLambdasAreTwoTools() {
    Sender email = title -> far.send("email " + title);
    Sender sms = title -> far.send("sms " + title);
    lose(() -> email.send(title));
    runs(() -> sms.send(title));
  }

  @ForkedTest
  void aLambdaInheritsTheKeyOfAGenericTool() {
    InheritanceIT.Store<String> store = (key, item, note) -> far.send(item);
    store.save(title, title, "first wording");
    assertThat(store.save(title, title, "second wording")).isEqualTo("#1");
  }

  @ForkedTest
  void aSerializableLambdaIsATool() {
    Sender sender = (Sender & Serializable) far::send;
    assertWrite(sender::send);
    assertThat(sender).isInstanceOf(Serializable.class);
  }

  @ForkedTest(bothWays = true)
  void aSerializableLambdaKeepsItsFormAndItsMarkers() throws Exception {
    Sender sender = (Sender & Serializable & RandomAccess) title -> "sent " + title;
    ByteArrayOutputStream stored = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(stored)) {
      out.writeObject(sender);
    }

    Object read =
        new ObjectInputStream(new ByteArrayInputStream(stored.toByteArray())).readObject();

    assertThat(stored.toString(ISO_8859_1)).doesNotContain("HoldfireLambda");
    assertThat(read).isInstanceOf(RandomAccess.class);
    assertThat(((Sender) read).send(title)).isEqualTo("sent " + title);
  }

  @ForkedTest
  void aLambdaInsideAToolIsNoToolOfItsOwn() {
    assertNoTool(callback());
  }

  @Mutating
  Consumer<String> callback() {
    return title -> far.send("callback " + title);
  }

  @Mutating
  String marked(String title) {
    return far.send(title);
  }

  private String plain(String title) {
    return far.send(title);
  }

  private Sender connect() {
    return title -> far.send("connected " + title);
  }
}
