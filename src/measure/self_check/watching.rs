//! The census and the family tree, against what the CPU makes of the agents.

use std::collections::HashMap;

use crate::error::Result;
use crate::gpu::Gpu;
use crate::scenario::Scenario;
use crate::simulation::Simulation;

/// The means and standard deviations that are wrong after some steps.
pub async fn census(gpu: &Gpu, scenario: &Scenario) -> Result<u64> {
    let mut simulation = Simulation::new_async(gpu, scenario).await?;
    simulation.step_async(10).await?;
    let (census, agents) = (simulation.census_async().await?, simulation.agents_async().await?);
    let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
    let is_wrong = |found: Option<f64>, expected: f64| {
        found.is_none_or(|found| (found - expected).abs() > 1e-4)
    };
    let mut wrong = 0;
    for species in census.species.iter().take(1) {
        for (name, _) in &species.field_means {
            let expected = mean(&agents.field(name).unwrap_or_default());
            wrong += u64::from(is_wrong(census.field_mean(name), expected));
        }
        for gene in &species.genes {
            let values = agents.field(&gene.name).unwrap_or_default();
            let middle = mean(&values);
            let squares: Vec<_> = values.iter().map(|value| (value - middle).powi(2)).collect();
            wrong += u64::from(is_wrong(census.gene_mean(&gene.name), middle));
            wrong += u64::from(is_wrong(
                census.gene_standard_deviation(&gene.name),
                mean(&squares).sqrt(),
            ));
        }
    }
    Ok(wrong)
}

/// The living whose line in the tree leads to another founder than their own, after births, deaths,
/// prunings and a removal.
pub async fn ancestry(gpu: &Gpu, scenario: &Scenario) -> Result<u64> {
    let mut simulation = Simulation::new_async(gpu, scenario).await?;
    simulation.track_lineage_async().await?;
    simulation.step_async(70).await?;
    let ids = simulation.agents_async().await?.field("id").unwrap_or_default();
    simulation
        .remove_agents_async(&Vec::from_iter(ids.iter().step_by(3).map(|id| *id as u64)))
        .await?;
    simulation.step_async(70).await?;
    let (agents, tree) =
        (simulation.agents_async().await?, simulation.tree().await?.unwrap_or_default());
    let mut roots = Vec::new();
    for (place, relative) in tree.relatives.iter().enumerate() {
        roots.push(
            relative.parent.and_then(|parent| roots.get(parent as usize).copied()).unwrap_or(place),
        );
    }
    let root_of: HashMap<_, _> =
        tree.relatives.iter().map(|relative| relative.id).zip(roots).collect();
    // A founder's descendants have one root, which no other's have.
    let (mut root_of_founder, mut founder_of_root) = (HashMap::new(), HashMap::new());
    let [ids, founders] = ["id", "founder"].map(|name| agents.field(name).unwrap_or_default());
    let is_wrong = |(id, founder): &(f64, f64)| {
        root_of.get(&(*id as u64)).is_none_or(|root| {
            *root_of_founder.entry(*founder as u64).or_insert(*root) != *root
                || *founder_of_root.entry(*root).or_insert(*founder) != *founder
        })
    };
    Ok(ids.into_iter().zip(founders).filter(is_wrong).count() as u64)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::Wait;
    use crate::testing::gpu;

    #[test]
    fn the_census_and_the_tree_agree_with_the_agents() {
        let scenario = crate::testing::scenario("primordial", "population=400");
        assert_eq!(
            [census(gpu(), &scenario).wait().unwrap(), ancestry(gpu(), &scenario).wait().unwrap()],
            [0, 0]
        );
    }
}
