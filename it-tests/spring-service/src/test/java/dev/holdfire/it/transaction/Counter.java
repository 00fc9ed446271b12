package dev.holdfire.it.transaction;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import jakarta.persistence.Version;

/** A row under an optimistic lock. */
@Entity
@Table(name = "counters")
public class Counter {
  @Id String name;
  int total;
  @Version int version;
}
