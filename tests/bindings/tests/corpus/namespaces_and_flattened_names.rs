use pontoon_fixtures::namespaces_and_flattened_names::farm;

use crate::transcript::bit;

fn main() {
    say!("acres {} {} {}", farm::v1::acres(), farm::acres(), farm::farm::acres());
    say!("scarecrows {}", farm::scarecrows());
    let door = farm::Barn::new().door();
    say!("doors {} {:.1} {}", door.width(), farm::Barn_Door::new().width(), farm::BarnDoor::new().width());
    say!("ajar {}", bit(door.state == farm::Barn_Door_State::Ajar));
    let sizes =
        [farm::hen::house_size, farm::coop::size, farm::hen_house_size, farm::henHouseSize, farm::std::size];
    say!("sizes {}", sizes.map(|size| size().to_string()).join(" "));
    let sacks = farm::order_const_hen_house_Feed_ref(&farm::hen_house::Feed::default());
    say!("orders {:.1} {sacks:.1}", farm::order(&farm::hen::Feed::default()));
}

twin!();
