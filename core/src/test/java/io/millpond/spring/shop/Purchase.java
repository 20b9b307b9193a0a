package io.millpond.spring.shop;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.Lob;
import java.util.List;

/** Has a LOB and an array, since Hibernate hands those back to the driver. */
@Entity
public class Purchase {
    @Id
    @GeneratedValue
    Long id;

    String item;

    @Lob
    String receipt;

    List<String> tags;

    protected Purchase() {}

    Purchase(String item) {
        this.item = item;
        this.receipt = "one " + item;
        this.tags = List.of("new", "paid");
    }

    String describe() {
        return receipt + " " + tags;
    }
}
